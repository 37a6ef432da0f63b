/** Input that cannot be read. The message gives the place, the cause and, where one is known, the cure. */
export class InputError extends Error {
  constructor(
    readonly problem: string,
    readonly place: { file?: string; line?: number } = {},
  ) {
    const where = [place.file, place.line && `line ${place.line}`].filter(Boolean).join(', ');
    super(where ? `${where}: ${problem}` : problem);
  }
}
