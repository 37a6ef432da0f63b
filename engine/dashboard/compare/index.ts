// The part of the dashboard's facade that is loaded only when runs are compared.
export { checkRecordingSize, readRecording } from '../../analysis/recording.ts';
export { SideBySide } from './side-by-side.ts';
