export const CARD = 'relative flex gap-1 rounded-xl border p-3 hover:border-accent';

/** Makes the whole card its target. */
export const CARD_TITLE = 'cursor-pointer text-left font-semibold wrap-anywhere after:absolute after:inset-0';
