export default function ReleaseDialog() {
  return null;
}
