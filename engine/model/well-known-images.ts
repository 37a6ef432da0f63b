/** The last part of each name in the table of well-known images, which is loaded only if one of them is used. */
const NAMES = new Set(
  `nginx nginx-slim nginx-unprivileged httpd busybox alpine ubuntu debian redis mysql mariadb postgres perl curl netshoot
  stress liveness agnhost hpa-example hello-app node-hello kubernetes-bootcamp simpleapp serve_hostname
  busyboxplus python mongo echoserver nginxhttps hello-go-gke hello-frontend kubernetes-zookeeper`.split(/\s+/),
);
/** How courses spell an image that is meant not to be found. */
export const MADE_UP = /(non|not)-?exist/;
/** `node` is also an everyday word. */
const NODE = /(^|image\W{1,6}|(io|library)\/)node(?![\w-])/;

/** For an image's name, or any text that may hold one. */
export const mayNameWellKnownImage = (text: string): boolean =>
  text.split(/[^\w-]+/).some((word) => NAMES.has(word)) || NODE.test(text) || MADE_UP.test(text);
