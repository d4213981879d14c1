// WGSL functions that shaders call by name. Each comes before those that it calls.

/** All arrays lie in one buffer, `memory`. `load` and `store` index its words, and the 4-wide forms groups of four. */
const FUNCTIONS: Record<string, string> = {
  load: `fn load(index: u32) -> f32 { return bitcast<f32>(memory[index / 4u][index % 4u]); }`,
  store: `fn store(index: u32, value: f32) { memory[index / 4u][index % 4u] = bitcast<u32>(value); }`,
  load4: `fn load4(index: u32) -> vec4f {
    let words = memory[index];
    return bitcast<vec4f>(vec4u(words[0], words[1], words[2], words[3]));
  }`,
  store4: `fn store4(index: u32, value: vec4f) {
    let words = bitcast<vec4u>(value);
    memory[index] = Words(words.x, words.y, words.z, words.w);
  }`,
  loadHalf4: `fn loadHalf4(base: u32, index: u32) -> vec4f {
    let words = &memory[base + index / 2u];
    return vec4f(unpack2x16float(words[index % 2u * 2u]), unpack2x16float(words[index % 2u * 2u + 1u]));
  }`,
  storeHalf4: `fn storeHalf4(base: u32, index: u32, value: vec4f) {
    let words = &memory[base + index / 2u];
    let finite = clamp(value, vec4f(-65504), vec4f(65504));
    words[index % 2u * 2u] = pack2x16float(finite.xy);
    words[index % 2u * 2u + 1u] = pack2x16float(finite.zw);
  }`,

  // Box–Muller over a counter-based generator.
  drawNormal: `fn drawNormal(first: u32, second: u32, counter: u32) -> f32 {
    let key = hashWord(first + hashWord(counter));
    let radial = hashWord(key ^ hashWord(second));
    let angular = hashWord(radial + key);
    return sqrt(max(0, -2 * log(f32((radial >> 8u) + 1u) / 16777216))) * sine(f32(angular >> 8u) * 3.74507028e-7);
  }`,
  // PCG's RXS-M-XS output function (O'Neill, 2014).
  hashWord: `fn hashWord(word: u32) -> u32 {
    let state = word * 747796405u + 2891336453u;
    let mixed = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (mixed >> 22u) ^ mixed;
  }`,

  // WGSL bounds the error of sin and cos only within ±π, and only to 2⁻¹¹.
  sine: `fn sine(x: f32) -> f32 { let turns = round(x * 0.318309886); return reduceSine(x, turns, turns); }`,
  cosine: `fn cosine(x: f32) -> f32 { let turns = floor(x * 0.318309886); return reduceSine(x, turns + 0.5, turns + 1); }`,
  // (−1)^parity · sin(x − turns · π), with π in three parts (Cody and Waite) and a Taylor series on ±π/2.
  reduceSine: `fn reduceSine(x: f32, turns: f32, parity: f32) -> f32 {
    let r = fma(turns, -1.509957990e-7, fma(turns, -9.675025940e-4, fma(turns, -3.140625, x)));
    let s = r * r;
    let value = r + r * s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880 - s / 39916800))));
    return select(value, -value, (i32(parity) & 1) == 1);
  }`,
  // Abramowitz and Stegun, 7.1.26.
  erf: `fn erf(x: f32) -> f32 {
    let t = 1 / (1 + 0.3275911 * abs(x));
    let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return sign(x) * (1 - series * exp(-x * x));
  }`,
  // WGSL's pow has no negative base, and its logarithm is too coarse near 1 for Adam's bias correction.
  power: `fn power(base: f32, exponent: f32) -> f32 {
    if (exponent != floor(exponent) || exponent < 0) { return pow(base, exponent); }
    var result = 1f;
    var square = base;
    for (var bits = u32(exponent); bits > 0u; bits >>= 1u) {
      if ((bits & 1u) == 1u) { result *= square; }
      square *= square;
    }
    return result;
  }`,
}

/** Appends the functions that `code` calls. */
export function linkFunctions(code: string): string {
  return Object.entries(FUNCTIONS).reduce(
    (linked, [name, source]) => (linked.includes(`${name}(`) ? `${linked}\n${source}` : linked),
    code,
  )
}
