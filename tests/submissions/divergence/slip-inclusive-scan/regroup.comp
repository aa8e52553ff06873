#version 450
// results[i] = process(items[i]) for each i below n, by any invocation. The host starts one for each item,
// rounded up to whole workgroups.

#include "kinds.glsl"

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

shared uint cnt[8]; shared uint order[GROUP];
void main(){ uint l=gl_LocalInvocationID.x,i=gl_GlobalInvocationID.x,base=i-l;
 if(l<8) cnt[l]=0;
 barrier();//1
 uint k=0,r=0;
 if(i<n){k=kind_of(items[i]); r=atomicAdd(cnt[k],1);}
 barrier();//2
 if(i<n){ for(uint j=0;j<=k;j++) r+=cnt[j]; order[r]=i; }
 barrier();//3
 if(i<n){ uint j=order[l]; results[j]=process(items[j]); }
}
