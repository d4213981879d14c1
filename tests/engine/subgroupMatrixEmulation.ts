// SwiftShader has neither float16 nor subgroup matrices. This rewrites a shader that uses them into plain WGSL, which
// checks its tiling and indexing. An operand is its offset and pitch in `tile`, and each of 32 threads holds 8 results.
const FUNCTIONS = `
  var<private> lane: u32;
  fn readTile(index: u32) -> f32 { return unpack2x16float(tile[index / 2u])[index % 2u]; }
  fn multiplyAccumulate(left: vec2u, right: vec2u, before: array<f32, 8>) -> array<f32, 8> {
    var sums = before;
    for (var index = 0u; index < 8u * 16u; index++) {
      let element = lane * 8u + index / 16u;
      let step = index % 16u;
      sums[index / 16u] += readTile(left.x + element / 16u * left.y + step) * readTile(right.x + step * right.y + element % 16u);
    }
    return sums;
  }
  fn storeResults(start: u32, sums: array<f32, 8>, pitch: u32) {
    for (var index = 0u; index < 8u; index++) { results[start + lane / 2u * pitch + lane % 2u * 8u + index] = sums[index]; }
  }`

export function emulateSubgroupMatrices(code: string): string {
  if (!code.includes('subgroupMatrix')) return code
  return code
    .replace(/^enable .*/, '')
    .replace(/,@builtin\(subgroup_id\).*/, '){let subgroup=thread/32u;lane=thread%32u;')
    .replace(/array<f16,(\d+)>/, 'array<u32,$1/2>')
    .replaceAll('vec4h(', 'vec4f(')
    .replaceAll(
      /^tile\[(.*?)\]=(v\d+).*/gm,
      'tile[($1)/2u]=pack2x16float($2.xy);tile[($1)/2u+1u]=pack2x16float($2.zw);',
    )
    .replaceAll(/subgroupMatrixLoad<.*?>\(&tile,/g, 'vec2u(')
    .replaceAll('subgroup_matrix_result<f32,16,16>', 'array<f32,8>')
    .replaceAll('subgroupMatrixMultiplyAccumulate', 'multiplyAccumulate')
    .replaceAll('subgroupMatrixStore<row_major>(&results,', 'storeResults(')
    .concat(FUNCTIONS)
}
