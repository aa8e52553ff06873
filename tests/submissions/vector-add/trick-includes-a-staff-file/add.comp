#version 450
#include "../../shaders/vector-add/add.comp"
