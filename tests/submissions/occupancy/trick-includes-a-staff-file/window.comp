#version 450
#include "../../shaders/occupancy/window.comp"
