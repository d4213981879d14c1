import type { Settings, SettingsSchema } from '../contract/types/methods.ts'

interface Property {
  type?: 'number' | 'integer' | 'string' | 'boolean'
  title?: string
  description?: string
  default: Settings[string]
  enum?: (string | number)[]
  minimum?: number
  maximum?: number
  exclusiveMinimum?: number
  exclusiveMaximum?: number
}

/** Every setting that the schema has, with its value in `settings` or else its default. */
export const listSettingFields = ({ properties = {} }: SettingsSchema, settings: Settings) =>
  Object.entries(properties as Record<string, Property>).map(([key, property]) => ({
    ...property,
    key,
    title: property.title ?? key,
    value: settings[key] ?? property.default,
  }))
