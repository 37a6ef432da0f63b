export default function CompareDialog() {
  return null;
}
