/** As in `#96090`, `kubernetes/kubernetes#96090`, or the address of an issue or of a gallery entry. */
const REPORT_NUMBER = /^(?:\S*(?:issues|pull|reports)\/|\S*#)(\d+)\S*$/;

/** Whether a text has every word of a query. */
export function matches(query: string, text: string): boolean {
  const lowered = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(REPORT_NUMBER, '$1').replace(/^[#("'“]+|[.,:;?)"'”]+$/g, ''))
    .every((word) => lowered.includes(word));
}
