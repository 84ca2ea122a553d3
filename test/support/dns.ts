import dns2 from 'dns2';

const { Packet } = dns2;
const SERVER_FAILURE = 2;
const NO_SUCH_NAME = 3;

/** What a domain has: a mail server, the null MX, only an address, no record, no existence, or a faulty name server. */
export type Zone = 'mx' | 'null-mx' | 'a' | 'aaaa' | 'empty' | 'missing' | 'failing' | 'silent';

const RECORDS = {
  mx: { type: Packet.TYPE.MX, exchange: 'mail.host.example', priority: 10 },
  'null-mx': { type: Packet.TYPE.MX, exchange: '', priority: 0 },
  a: { type: Packet.TYPE.A, address: '192.0.2.1' },
  aaaa: { type: Packet.TYPE.AAAA, address: '2001:db8::1' },
};

/** A name server on loopback, for LEADLINE_DNS_SERVER. `*` stands for every other domain, and is `mx` unless given. */
export async function serveDns(zones: Record<string, Zone> = {}, { delayMs = 0 } = {}) {
  const questions: string[] = [];
  let isOpen = true;
  const server = dns2.createUDPServer((request, send) => {
    const [{ name, type }] = request.questions;
    const domain = name.toLowerCase();
    questions.push(`${Object.keys(Packet.TYPE).find((key) => Packet.TYPE[key] === type)} ${domain}`);
    const zone = zones[domain] ?? zones['*'] ?? 'mx';
    if (zone === 'silent') return;
    const response = Packet.createResponseFromRequest(request);
    response.header.ra = 1;
    response.header.rcode = { missing: NO_SUCH_NAME, failing: SERVER_FAILURE }[zone] ?? 0;
    if (RECORDS[zone]?.type === type)
      response.answers.push({ name, class: Packet.CLASS.IN, ttl: 60, ...RECORDS[zone] });
    setTimeout(() => isOpen && send(response), delayMs);
  });
  await server.listen(0, '127.0.0.1');
  return {
    address: `127.0.0.1:${server.unref().address().port}`,
    zones,
    /** Such as `MX acme.example`, in order. */
    questions,
    close() {
      isOpen = false;
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
