export * from './causes.ts';
export * from './changes.ts';
export * from './obstacle.ts';
export * from './structure.ts';
export * from './waiting.ts';
