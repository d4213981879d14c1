import type { GlobalThemeOverrides } from 'naive-ui'
import { THEMES, type ThemeMode } from '../../src-preload/shared/colours.ts'

/** Naive UI theme overrides: the application's colours and compact default sizes. */
export function createControlTheme(mode: ThemeMode): GlobalThemeOverrides {
  const { accent, text, muted, surface, raised, hover, border, background, success, warning, danger } =
    THEMES[mode]
  return {
    common: {
      fontFamily: 'var(--font)',
      fontWeightStrong: '600',
      fontSize: '13px',
      fontSizeSmall: '12px',
      fontSizeMedium: '13px',
      heightSmall: '26px',
      heightMedium: '30px',
      borderRadius: '5px',
      primaryColor: accent,
      primaryColorHover: `${accent}dd`,
      primaryColorPressed: accent,
      primaryColorSuppl: accent,
      infoColor: accent,
      successColor: success,
      warningColor: warning,
      errorColor: danger,
      textColor1: text,
      textColor2: text,
      textColor3: muted,
      placeholderColor: muted,
      bodyColor: background,
      cardColor: surface,
      tableColor: surface,
      tableHeaderColor: raised,
      modalColor: surface,
      popoverColor: mode === 'dark' ? raised : surface,
      inputColor: mode === 'dark' ? hover : surface,
      dividerColor: border,
    },
    Tag: { heightMedium: '22px', fontSizeMedium: '12px' },
  }
}
