import dns from 'node:dns';
import { isIP, type LookupFunction, type Socket, type TcpNetConnectOpts } from 'node:net';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';

const IDLE_SOCKET_MS = 2000;
const STALLED_MS = 1500;
const CONNECT_MS = 5000;
// Node gives up on each of a host's addresses after 250 ms, which a distant site needs for one round trip.
const PER_ADDRESS_MS = 2000;

export type Agents = { httpAgent: RequestFilteringHttpAgent; httpsAgent: RequestFilteringHttpsAgent };

/** Agents that check the resolved address of every connection. */
export function guardedAgents(allowPrivateIPAddress: boolean): Agents {
  const options = {
    keepAlive: true,
    timeout: IDLE_SOCKET_MS,
    autoSelectFamilyAttemptTimeout: PER_ADDRESS_MS,
    lookup,
    allowPrivateIPAddress,
  };
  const agents = {
    httpAgent: new RequestFilteringHttpAgent(options),
    httpsAgent: new RequestFilteringHttpsAgent(options),
  };
  for (const agent of Object.values(agents)) {
    const connect = agent.createConnection.bind(agent);
    // A request aborted just as its body ends raises its error on a socket that Node has stopped listening to.
    agent.createConnection = (target: TcpNetConnectOpts, listener) =>
      limitConnecting(connect(target, listener) as Socket, target.host).on('error', () => {});
  }
  return agents;
}

// An old site's firewall often drops HTTPS connections unanswered, and its plain-HTTP form still needs its turn.
function limitConnecting(socket: Socket, host = ''): Socket {
  const giveUp = (): void => {
    if (socket.connecting) socket.destroy(new Error('Connecting took too long'));
  };
  const startTimer = (): void => {
    // On a busy process the timer can fire before the news of a connection has been read, so one more turn passes.
    const timer = setTimeout(() => setImmediate(giveUp), CONNECT_MS);
    socket.once('connect', () => clearTimeout(timer)).once('close', () => clearTimeout(timer));
  };
  if (!isIP(host)) socket.once('lookup', startTimer);
  else if (socket.connecting) startTimer();
  return socket;
}

/**
 * The system's look-up has two threads, so two domains with dead name servers would stall every other site into its
 * time limit. A look-up that stalls is therefore also put to the name server directly, which needs no thread.
 */
export const lookup: LookupFunction = (hostname, options, callback) => {
  let answered = false;
  const answer: typeof callback = (...result) => {
    clearTimeout(stalled);
    if (!answered) callback(...result);
    answered = true;
  };
  const stalled = setTimeout(() => {
    dns.resolve4(hostname, (error, addresses) => {
      const address = addresses?.[0];
      if (address) answer(null, options.all ? [{ address, family: 4 }] : address, 4);
      else if (error?.code === dns.NOTFOUND) answer(error, '');
    });
  }, STALLED_MS);
  dns.lookup(hostname, options, answer);
};
