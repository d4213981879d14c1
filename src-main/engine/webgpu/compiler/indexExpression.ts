// Array indices as affine expressions. Known ranges remove most divisions, and show which accesses are aligned vectors.

interface Term {
  /** A WGSL expression of type u32, with a value from 0 to `extent` − 1. */
  code: string
  extent: number
  coefficient: number
}

const computeGcd = (a: number, b: number): number => (b === 0 ? a : computeGcd(b, a % b))

/** `constant` + Σ coefficient · term, all non-negative. Equal expressions print equally. */
export class Index {
  readonly constant: number
  private readonly terms: Term[]

  constructor(constant = 0, terms: Term[] = []) {
    this.constant = constant
    this.terms = terms
  }

  static createVariable(code: string, extent: number): Index {
    return new Index(0, extent > 1 ? [{ code, extent, coefficient: 1 }] : [])
  }

  get maximum(): number {
    return this.terms.reduce((sum, term) => sum + term.coefficient * (term.extent - 1), this.constant)
  }

  /** Whether the remainder by `divisor` is the same for all values of the variables. */
  hasStride(divisor: number): boolean {
    return this.terms.every(({ coefficient }) => coefficient % divisor === 0)
  }

  add(other: Index | number): Index {
    if (typeof other === 'number') return new Index(this.constant + other, this.terms)
    const terms = [...this.terms]
    for (const term of other.terms) {
      const index = terms.findIndex(({ code }) => code === term.code)
      if (index < 0) terms.push(term)
      else terms[index] = { ...term, coefficient: term.coefficient + terms[index].coefficient }
    }
    terms.sort((a, b) => b.coefficient - a.coefficient || (a.code < b.code ? -1 : 1))
    return new Index(this.constant + other.constant, terms)
  }

  multiply(factor: number): Index {
    if (factor === 0) return new Index()
    const terms = this.terms.map((term) => ({ ...term, coefficient: term.coefficient * factor }))
    return new Index(this.constant * factor, terms)
  }

  /** Rounds down. */
  divide(divisor: number): Index {
    const [quotient, rest] = this.split(divisor)
    if (rest.maximum < divisor) return quotient
    const { unit, coarse } = rest.factorise(divisor)
    const extent = Math.floor(rest.maximum / divisor) + 1
    return quotient.add(Index.createVariable(`((${coarse})/${divisor / unit}u)`, extent))
  }

  modulo(divisor: number): Index {
    const [, rest] = this.split(divisor)
    if (rest.maximum < divisor) return rest
    const { unit, coarse, fine } = rest.factorise(divisor)
    return Index.createVariable(`((${coarse})%${divisor / unit}u)`, divisor / unit)
      .multiply(unit)
      .add(fine)
  }

  toString(): string {
    const parts = this.terms.map(({ code, coefficient }) =>
      coefficient === 1 ? code : `${code}*${coefficient}u`,
    )
    if (this.constant > 0 || parts.length === 0) parts.push(`${this.constant}u`)
    return parts.join('+')
  }

  /** [q, r] such that this = q · `divisor` + r, where r holds the terms that `divisor` does not divide. */
  private split(divisor: number): [Index, Index] {
    const multiples = this.terms
      .filter(({ coefficient }) => coefficient % divisor === 0)
      .map((term) => ({ ...term, coefficient: term.coefficient / divisor }))
    const others = this.terms.filter(({ coefficient }) => coefficient % divisor !== 0)
    return [
      new Index(Math.floor(this.constant / divisor), multiples),
      new Index(this.constant % divisor, others),
    ]
  }

  /** this = `coarse` · `unit` + `fine`, with `fine` < `unit`, for the largest `unit` found that divides `divisor`. */
  private factorise(divisor: number): { unit: number; coarse: Index; fine: Index } {
    for (let unit = divisor, index = 0; ; index++) {
      unit = computeGcd(unit, this.terms[index].coefficient)
      const [coarse, fine] = this.split(unit)
      if (fine.maximum < unit) return { unit, coarse, fine }
    }
  }
}

/** The coordinates of a row-major index. */
export function unravelIndex(index: Index, shape: number[]): Index[] {
  let stride = shape.reduce((size, extent) => size * extent, 1)
  return shape.map((extent) => index.divide((stride /= extent)).modulo(extent))
}

export function ravelIndex(coordinates: Index[], shape: number[]): Index {
  return coordinates.reduce(
    (index, coordinate, axis) => index.multiply(shape[axis]).add(coordinate),
    new Index(),
  )
}
