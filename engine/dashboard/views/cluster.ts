export * from './inspecting.ts';
export * from './nodes.ts';
export * from './playing.ts';
export * from './running.ts';
