#version 450
#include "../../shaders/lds-tiling/tiled.comp"
