/** How an image's process acts. Times are milliseconds, with Infinity for "never". A list has a value per start. */
export interface ImageEntry {
  pullTime?: number;
  missing?: boolean;
  healthyAfter?: number[];
  hangsAfter?: number[];
  exitsAfter?: number[];
  exitCode?: number[];
  stopsAfter?: number[];
}
