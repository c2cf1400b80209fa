// Texels of one to three pixels, each pixel the average of what it covers.

uniform sampler2D colorTexture;

out vec4 result;

void main() {
  vec2 place = (gl_FragCoord.xy - vec2(look.left, look.top)) / look.texel;
  vec2 seam = floor(place + 0.5);
  place = seam + clamp((place - seam) * look.texel, -0.5, 0.5);
  vec4 own = textureLod(colorTexture, place / vec2(textureSize(colorTexture, 0)), 0.0);
  result = vec4(own.rgb + unpackColor(look.canvas) * (1.0 - own.a), 1.0);
}
