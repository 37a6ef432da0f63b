// Made at build time by plugin.ts.
declare module 'virtual:gallery' {
  const entries: import('./plugin.ts').GalleryEntry[];
  export default entries;
}

declare module 'virtual:recorded-releases' {
  const scenarioCounts: Record<string, number>;
  export default scenarioCounts;
}
