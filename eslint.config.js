import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

export default defineConfig(
  { ignores: ['out', 'dist', '.toolchain', 'test-results'] },
  js.configs.recommended,
  ts.configs.strict,
  vue.configs['flat/recommended'],
  prettier,
  { ignores: ['src-renderer/**'], languageOptions: { globals: globals.node } },
  { files: ['src-renderer/**', 'tests/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.vue'], languageOptions: { parserOptions: { parser: ts.parser } } },
  { rules: { eqeqeq: 'error' } },
  // Vue renders an undefined component as an empty element, and the type checker accepts it.
  { files: ['**/*.vue'], rules: { 'vue/no-undef-components': 'error' } },
  {
    files: ['tests/**'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message:
            'Await fc.assert: it returns a promise, and the test would end before the property is checked.',
        },
      ],
    },
  },
)
