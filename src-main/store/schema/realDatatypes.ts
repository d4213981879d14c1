/** Format 1 read .s16 and .f32 as one real channel without asking. Its recordings keep the samples that they had. */
export const realDatatypesMigration = `
UPDATE recordings SET chosen_datatype = iif(path LIKE '%.s16', 'ri16_le', 'rf32_le')
WHERE chosen_datatype IS NULL AND format = 'Raw samples' AND (path LIKE '%.s16' OR path LIKE '%.f32');
`
