import { range } from '../../common/frames.ts'

/** Union-find over frames that also tracks each frame's start offset, in samples, within its set. */
export class OffsetUnionFind {
  private readonly parent: Int32Array
  private readonly offset: Float64Array
  private readonly size: Int32Array

  constructor(count: number) {
    this.parent = range(count)
    this.offset = new Float64Array(count)
    this.size = new Int32Array(count).fill(1)
  }

  findRoot(frame: number): number {
    while (this.parent[frame] !== frame) frame = this.parent[frame]
    return frame
  }

  getStartOffset(frame: number): number {
    let start = 0
    for (; this.parent[frame] !== frame; frame = this.parent[frame]) start += this.offset[frame]
    return start
  }

  getSetSize(frame: number): number {
    return this.size[this.findRoot(frame)]
  }

  /** `later` starts `shift` samples after `earlier` does. */
  union(earlier: number, later: number, shift = 0): void {
    const [a, b] = [this.findRoot(earlier), this.findRoot(later)]
    if (a === b) return
    const distance = this.getStartOffset(earlier) + shift - this.getStartOffset(later)
    const [root, child, offset] = this.size[a] >= this.size[b] ? [a, b, distance] : [b, a, -distance]
    this.parent[child] = root
    this.offset[child] = offset
    this.size[root] += this.size[child]
  }

  /** The sets of two frames or more. */
  listSets(): number[][] {
    const linked = range(this.parent.length).filter((frame) => this.getSetSize(frame) > 1)
    return [...Map.groupBy(linked, (frame) => this.findRoot(frame)).values()]
  }
}
