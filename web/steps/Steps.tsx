export default function Steps() {
  return null;
}
