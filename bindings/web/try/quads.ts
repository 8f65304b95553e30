// All the drawing that the headset needs: canvases on rectangles.
const VERTEX = `#version 300 es
uniform mat4 toScreen;
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = toScreen * vec4(uv.x - 0.5, 0.5 - uv.y, 0, 1);
}`;
const FRAGMENT = `#version 300 es
precision mediump float;
uniform sampler2D image;
in vec2 uv;
out vec4 colour;
void main() { colour = texture(image, uv); }`;

export class Quads {
  readonly #gl: WebGL2RenderingContext;
  readonly #toScreen: WebGLUniformLocation | null;
  readonly #textures = new Map<HTMLCanvasElement, WebGLTexture>();

  constructor(gl: WebGL2RenderingContext) {
    const program = gl.createProgram();
    for (const [kind, source] of [
      [gl.VERTEX_SHADER, VERTEX],
      [gl.FRAGMENT_SHADER, FRAGMENT],
    ] as const) {
      const shader = gl.createShader(kind) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.enable(gl.DEPTH_TEST);
    this.#gl = gl;
    this.#toScreen = gl.getUniformLocation(program, "toScreen");
  }

  /** Call it before a canvas is first drawn, and whenever it changes. */
  upload(canvas: HTMLCanvasElement): void {
    const gl = this.#gl;
    const texture = this.#textures.get(canvas) ?? gl.createTexture();
    this.#textures.set(canvas, texture);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, canvas);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.generateMipmap(gl.TEXTURE_2D);
  }

  /** The rectangle is a unit square about the origin, facing +Z. */
  draw(canvas: HTMLCanvasElement, toScreen: DOMMatrix): void {
    const gl = this.#gl;
    gl.bindTexture(gl.TEXTURE_2D, this.#textures.get(canvas) ?? null);
    gl.uniformMatrix4fv(this.#toScreen, false, toScreen.toFloat32Array());
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
}
