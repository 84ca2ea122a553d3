import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { AppBridge, getToolUiResourceUri, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

/** What a host allows a widget that declares no domains. */
const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">`;
const INFO = { name: 'test-host', version: '1.0.0' };

/** The browser would log the 405 that a server gives to the client's optional stream. */
const withoutStream = async (url, init) =>
  init?.method === 'GET' ? new Response(null, { status: 405 }) : fetch(url, init);

/** A chat app in miniature: an MCP client, and the SDK's bridge to a sandboxed frame. It runs in the browser. */
const host = {
  client: new Client(INFO),
  tools: [],
  bridge: undefined,
  opened: [],

  async connect(url) {
    await this.client.connect(new StreamableHTTPClientTransport(new URL(url), { fetch: withoutStream }));
    this.tools = (await this.client.listTools()).tools;
  },

  /**
   * Shows the tool's widget and makes the call `delayMs` later, or passes on `result` in its place. It does not wait
   * for the call. With `holdsResult` the widget hears of the result only through `deliver()`.
   */
  async show({ name, args, result, delayMs = 0, holdsResult }) {
    await this.bridge?.teardownResource({});
    await this.bridge?.close();
    const tool = this.tools.find((listed) => listed.name === name);
    const { contents } = await this.client.readResource({ uri: getToolUiResourceUri(tool) });
    const frame = Object.assign(document.createElement('iframe'), { title: 'Widget', sandbox: 'allow-scripts' });
    frame.style.cssText = 'display: block; width: 100%; border: 0';
    document.body.replaceChildren(frame);

    const hostContext = { theme: 'light', toolInfo: { tool } };
    const bridge = new AppBridge(this.client, INFO, { openLinks: {}, serverTools: {} }, { hostContext });
    this.bridge = bridge;
    bridge.onsizechange = ({ height }) => frame.style.setProperty('height', `${height}px`);
    bridge.onopenlink = async ({ url }) => this.opened.push(url) && {};
    const initialized = new Promise((resolve) => bridge.addEventListener('initialized', resolve));
    await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.srcdoc = contents[0].text.replace('<title>', `${POLICY}<title>`);
    await initialized;
    await bridge.sendToolInput({ arguments: args });
    const delay = new Promise((resolve) => setTimeout(resolve, delayMs));
    const answered = delay.then(() => result ?? this.client.callTool({ name, arguments: args }));
    this.deliver = () => answered.then((answer) => this.bridge === bridge && bridge.sendToolResult(answer));
    if (!holdsResult) this.deliver();
  },
};

Object.assign(window, { host });
