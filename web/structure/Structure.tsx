export default function Structure() {
  return null;
}
