export default function SweepDialog() {
  return null;
}
