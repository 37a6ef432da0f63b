export default function WorkloadPanel() {
  return null;
}
