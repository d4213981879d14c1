/** What arrays and columns are usually called, once case and punctuation are dropped. */
const ROLE_NAME_PATTERNS = {
  samples: /^(x|iq|data|iqdata|samples?|iqsamples|signals?|frames?|waveforms?|rfdata)$/,
  labels: /^(y|labels?|lbls?|class(es)?|class(id|idx|index|label)s?|mods?|modulations?|modtypes?|targets?)$/,
  snrs: /^(z|snrs?(db)?|snrlabels?)$/,
  groups: /^(groups?|groupids?)$/,
  classNames:
    /^(class(es)?|(class|label|mod|modulation)(names|list|types)|mods|modulations|names|categories)$/,
  rate: /^(fs|sr|(sample|samp|sampling)(rate|freq|frequency)(hz)?)$/,
  center: /^(fc|(center|centre|carrier)(freq|frequency)(hz)?)$/,
}

export type ArrayRole = keyof typeof ROLE_NAME_PATTERNS

/** The split that a name refers to, as in X_train or test/labels. */
const SPLIT_NAME = /(?:^|[^a-z])(train|training|test|testing|val|valid|validation)(?![a-z])/

export const parseSplitName = (name: string) => SPLIT_NAME.exec(name.toLowerCase())?.[1] ?? ''

export function matchesRoleName(role: ArrayRole, name: string): boolean {
  const last = name.slice(name.lastIndexOf('/') + 1).toLowerCase()
  return ROLE_NAME_PATTERNS[role].test(last.replace(SPLIT_NAME, '').replace(/[^a-z0-9]/g, ''))
}
