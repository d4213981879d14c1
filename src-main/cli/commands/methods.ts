import type { Command } from 'commander'
import type { Budget } from '../../../src-preload/contract/types/methods.ts'
import type { CommandRunner } from '../commandRunner.ts'
import { createBudgetOption } from '../experimentOptions.ts'
import { formatTable } from '../table.ts'

export function addMethodsCommand(program: Command, runCommand: CommandRunner): void {
  program
    .command('methods')
    .description('list the methods and their parts, or show the settings of one')
    .argument('[method]')
    .addOption(createBudgetOption())
    .action((method: string | undefined, { budget }: { budget: Budget }) =>
      runCommand(async () => {
        const { getMethodCatalogue, createRecipe } = await import('../../methods/recipes/catalogue.ts')
        if (method === undefined) {
          const { methods, backbones, objectives, scorers } = getMethodCatalogue()
          const lists = Object.entries({
            Method: methods,
            Backbone: backbones,
            Objective: objectives,
            Scorer: scorers,
          })
          const tables = lists.map(([kind, entries]) =>
            formatTable([[kind, ''], ...entries.map(({ id, description }) => [id, description])]),
          )
          return { json: getMethodCatalogue(), text: tables.join('\n\n') }
        }
        const { listRecipeParts } = await import('../../queries/experiments/recipes.ts')
        const recipe = createRecipe(method, budget)
        const rows = listRecipeParts(recipe).flatMap(({ part, name, fields }) => [
          ...(name ? [[part, name, '']] : []),
          ...fields.map(({ key, value, title, description }) => [
            `${part}.${key}`,
            String(value),
            description ?? title,
          ]),
        ])
        return { json: recipe, text: formatTable([['Setting', 'Value', 'Meaning'], ...rows]) }
      }),
    )
}
