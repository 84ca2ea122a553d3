import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

const IS_RESPONSE = 0x80;
const REFUSED = 5;

const hangsUp = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
const refuses = createSocket('udp4', (query, { port, address }) => {
  query[2] |= IS_RESPONSE;
  query[3] = REFUSED;
  refuses.send(query, port, address);
}).bind(0, '127.0.0.1');
await Promise.all([once(hangsUp.unref(), 'listening'), once(refuses.unref(), 'listening')]);

/** Stands in for every outside service that a test has not set up. */
export const DEAD_END = `http://127.0.0.1:${hangsUp.address().port}`;
export const REFUSING_DNS = `127.0.0.1:${refuses.address().port}`;
