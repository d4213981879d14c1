import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

const SCRIPT = process.env.WAVESIFT_PEER ?? resolve(import.meta.dirname, '../../shared/peers/pytorch_peer.py')

export const PEER_KEYS = ['train.sigres34', 'score.softmax', 'score.cpldiff']

/** PyTorch's figures on this machine, as `pytorch.plain.KEY` and `pytorch.tuned.KEY`; none if it cannot run. */
export function measurePeer(): Record<string, number> {
  const { status, stdout } = spawnSync(process.env.WAVESIFT_PYTHON ?? 'python3', [SCRIPT], {
    encoding: 'utf8',
  })
  if (status !== 0) {
    console.error(
      'PyTorch was not timed: set WAVESIFT_PYTHON to a Python with torch, and WAVESIFT_PEER to the script.',
    )
    return {}
  }
  const modes: Record<string, Record<string, number>> = JSON.parse(stdout)
  return Object.fromEntries(
    Object.entries(modes).flatMap(([mode, figures]) =>
      Object.entries(figures).map(([key, value]) => [`pytorch.${mode}.${key}`, value]),
    ),
  )
}
