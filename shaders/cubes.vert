// The three faces of each box that the eye can see. Near boxes come first, so that hidden pixels are never shaded.

uniform uvec3 boxes, boxesPerBlock;
uniform vec3 size, box, boxGap, blockGap, eye;
uniform mat4 projection;

out vec3 place;  // In cells.
flat out vec3 firstCell, lastCell;
flat out int axis;

void main() {
  uint number = uint(gl_VertexID) / 12u, corner = uint(gl_VertexID) & 3u;
  uvec3 index = uvec3(number % boxes.x, number / boxes.x % boxes.y, number / boxes.x / boxes.y);
  vec3 facing = step(0.0, eye);
  index = uvec3(mix(vec3(index), vec3(boxes - 1u - index), facing));
  axis = gl_VertexID / 4 % 3;
  vec2 across = vec2(corner & 1u, corner >> 1u);
  vec3 share = axis == 0 ? vec3(facing.x, across) : axis == 1 ? vec3(across.x, facing.y, across.y) : vec3(across, facing.z);

  firstCell = vec3(index) * box;
  vec3 extent = min(box, size - firstCell);
  lastCell = firstCell + extent - 1.0;
  place = firstCell + share * extent;
  vec3 start;
  for (int i = 0; i < 3; ++i) start[i] = boxStart(index[i], boxesPerBlock[i], box[i], boxGap[i], blockGap[i]);
  gl_Position = projection * vec4(start + share * extent, 1.0);
}
