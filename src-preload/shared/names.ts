export function findUnusedName(baseName: string, existing: { name: string }[]): string {
  let name = baseName
  for (let copy = 2; existing.some((other) => other.name === name); copy++) name = `${baseName} ${copy}`
  return name
}
