// The part of the dashboard's facade that is loaded only when runs are compared.
export { checkRecordingSize, readRecording, type Recording } from '../../analysis/recording.ts';
export { type Compared, SideBySide } from './side-by-side.ts';
