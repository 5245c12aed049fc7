#version 120

uniform mat4 transform;
uniform float seconds;
uniform float height;

void main()
{
    vec4 position = gl_Vertex;
    position.y += height * sin(position.x + seconds);
    gl_Position = transform * position;
}
