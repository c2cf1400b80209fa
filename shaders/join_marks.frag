// The next level of the pyramid of marks.

uniform usampler2D flagTexture;

out uint marks;

uint marksAt(ivec2 at) { return texelFetch(flagTexture, min(at, textureSize(flagTexture, 0) - 1), 0).x; }

void main() {
  ivec2 at = 2 * ivec2(gl_FragCoord.xy);
  marks = marksAt(at) | marksAt(at + ivec2(1, 0)) | marksAt(at + ivec2(0, 1)) | marksAt(at + ivec2(1, 1));
}
