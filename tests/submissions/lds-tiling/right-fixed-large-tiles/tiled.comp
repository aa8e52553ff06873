#version 450
// One workgroup for each TILE by TILE square of c. It copies a tile of a and a tile of b into LDS,
// and all its invocations use them from there: each input is read n / TILE times.

layout(local_size_x = 32, local_size_y=32) in;  // TILE by TILE, but yours to change
const uint TILE = 32;  // the square's edge

// c = a * b. The matrices are n by n, stored row by row.
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Size { uint n; };

// TODO: declare the tiles.

shared float As[TILE][TILE]; shared float Bs[TILE][TILE];
void main(){ uint x=gl_LocalInvocationID.x,y=gl_LocalInvocationID.y,col=gl_GlobalInvocationID.x,row=gl_GlobalInvocationID.y;
 float sum=0.0;
 for(uint t=0;t<(n+TILE-1)/TILE;t++){
  As[y][x]=(row<n&&t*TILE+x<n)?a[row*n+t*TILE+x]:0.0;
  Bs[y][x]=(col<n&&t*TILE+y<n)?b[(t*TILE+y)*n+col]:0.0;
  barrier();//1
  for(uint k=0;k<TILE;k++) sum+=As[y][k]*Bs[k][x];
  barrier();//2
 }
 if(row<n&&col<n) c[row*n+col]=sum;
}
