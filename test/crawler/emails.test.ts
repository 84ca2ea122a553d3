import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readHtml } from './read-html.js';

const emailsOf = async (html: string) => (await readHtml(html)).addresses;
const codes = (text: string) => [...text].map((char) => char.charCodeAt(0));
const hex = (text: string, prefix: string) =>
  codes(text)
    .map((code) => prefix + code.toString(16))
    .join('');
const entities = (text: string) =>
  codes(text)
    .map((code) => `&#${code};`)
    .join('');
const cloudflare = (text: string) => Buffer.from([0x5a, ...codes(text).map((code) => code ^ 0x5a)]).toString('hex');

describe('an address that a page publishes', () => {
  it.each([
    '<p>Write to Info@Acme.de.</p>',
    '<a href="MAILTO:info@acme.de?subject=Hi&amp;cc=other@else.de">Write</a>',
    '<a href="mailto:%20info%40acme.de">Write</a>',
    '<a href="mailto:Acme &lt;info@acme.de&gt;">Write</a>',
    '<a href="mailto://info@acme.de">Write</a>',
    '<a href="mailto:?to=info@acme.de">Write</a>',
    '<a href="mailto:info(at)acme.de">Write</a>',
    '<a href="mailto:mailto:info@acme.de">Write</a>',
    '<a href="info@acme.de">Write</a>',
    '<a href="http://info@acme.de">Write</a>',
    `<a href="${entities('mailto:info@acme.de')}">Write</a>`,
    `<p>${entities('info@acme.de')}</p>`,
    '<p>info[at]acme.de</p>',
    '<p>info (at) acme (dot) de</p>',
    '<p>info [ät] acme [punkt] de</p>',
    '<p>info{AT}acme[.]de</p>',
    '<p>info(@)acme.de</p>',
    '<p>info(a)acme.de</p>',
    '<p>info_at_acme.de</p>',
    '<p>info -at- acme.de</p>',
    '<p>info (at) acme . de</p>',
    '<p>info at acme dot de</p>',
    '<p>info AT acme.de</p>',
    '<p>E-Mail: info at acme.de</p>',
    '<p>Mail: info @ acme.de</p>',
    '<p>info@ acme.de</p>',
    '<p>Write to <code>info@acme.de</code></p>',
    '<pre>Acme GmbH\nE-Mail: info@acme.de</pre>',
    '<p>Acme &lt;info at acme.de&gt;</p>',
    '<meta name="description" content="10115 Berlininfo@acme.de"><p>10115 Berlin<br>info@acme.de</p>',
    '<a href="mailto:info@acme.de">inf<b>o@acme.de</b> or <b>i</b> <b>nfo@acme.de</b></a>',
    '<p><i class="fa fa-at"></i>info@acme.de</p>',
    `<a href="javascript:show('ocknvq,kphqBceog0fg')">Write</a>`,
    '<p>Acme</p><p>info at acme.de</p>',
    '<p>Le point info@acme.de point de contact</p>',
    '<img src="mail.png" alt="info@acme.de">',
    '<p>info＠acme.de</p>',
    '<p>in&shy;fo@&#8203;acme.de</p>',
    '<p>infoNOSPAM@acme.de</p>',
    '<p>ed.emca@ofni</p>',
    '<p>info<span>@</span>acme<span>.</span>de</p>',
    '<p><span>in</span><span>fo@</span><span>acme</span><span>.de</span></p>',
    '<p>info@<span style="display: none">null</span>acme.de</p>',
    '<p>in<i hidden>x</i>fo@ac<span class="hidden">remove this.</span>me.de</p>',
    '<p>info@<span class="x7">no-spam</span>acme.de</p>',
    '<p>info<!-- x -->@<wbr>acme.de</p>',
    '<p>info<img src="/img/at.gif">acme.de</p>',
    '<p>info<i class="fa fa-at"></i>acme.de</p>',
    '<span class="spamspan"><span class="u">info</span> [at] <span class="d">acme [dot] de</span></span>',
    '<p><b>Email</b>info@acme.de<b>Phone</b></p>',
    '<p>Write to us.<a>info@acme.de</a>.Then wait</p>',
    '<td>Berlin</td><td>info@acme.de</td><td>de</td>',
    '<p>030-123456info@acme.deTelefon</p>',
    '<p>info@acme.dewww.acme.de</p>',
    "<p>'info@acme.de'</p>",
    `<a href="/cdn-cgi/l/email-protection#${cloudflare('info@acme.de?subject=Hi')}">Write</a>`,
    `<a class="__cf_email__" data-cfemail="${cloudflare('info@acme.de')}">[email&#160;protected]</a>`,
    `<a href="javascript:linkTo_UnCryptMailto(%27nbjmup%2BjogpAbdnf%5C%2Fef%27);">Write</a>`,
    `<a href="javascript:linkTo_UnCryptMailto('nbjmup;jogpAbdnf/ef');">Write</a>`,
    '<a href="#" data-mailto-token="kygjrm8gldmYyakc,bc" data-mailto-vector="-2">Write</a>',
    `<script>var addy1 = '&#105;nf&#111;' + '&#64;'; addy1 = addy1 + 'acme' + '&#46;' + 'd&#101;';
      document.getElementById('cloak1').innerHTML += '<a ' + path + '\\'' + prefix + ':' + addy1 + '\\'>' + addy1 + '<\\/a>';</script>`,
    `<script>\n<!--\nvar prefix = 'ma' + 'il' + 'to'; // don't\nvar addy7 = 'info' + '&#64;';\naddy7 = addy7 + 'acme' + '&#46;' + 'de';\ndocument.write(addy7);\n//-->\n</script>`,
    `<joomla-hidden-mail first="${btoa('info')}" last="${btoa('acme.de')}">Protected</joomla-hidden-mail>`,
    `<script>document.write("<n uers=\\"znvygb:vasb\\100npzr\\056qr\\">".replace(/[a-z]/g, turn))</script>`,
    `<script>document.getElementById("m").innerHTML = "vasb@npzr.qr".replace(/[a-zA-Z]/g, function(c){return String.fromCharCode((c<="Z"?90:122)>=(c=c.charCodeAt(0)+13)?c:c-26)})</script>`,
    '<a href="znvygb:vasb@npzr.qr">Write</a>',
    '<a href="#" data-enc-email="vasb[at]npzr.qr">Write</a>',
    `<script>var u = "info", h = "acme.de"; document.write('<a href="mailto:' + u + '@' + h + '">')</script>`,
    `<script>eval(unescape('${hex(`document.write('<a href="mailto:info@acme.de">')`, '%')}'))</script>`,
    `<script>document.write(String.fromCharCode(${codes('info@acme.de')}))</script>`,
    `<a onclick="location.href = atob('${btoa('mailto:info@acme.de')}')">Write</a>`,
    `<a href="javascript:DeCryptX('1j0n2h0o0@1b0c0m0e0.0d0e')">Write</a>`,
    '<script>var ml="infoacmed@.",mi="012394567:87",o="";document.getElementById("e").innerHTML=o</script>',
    `<a data-email="${btoa('info@acme.de')}">Write</a>`,
    '<a data-user="info" data-domain="acme.de">Write</a>',
    '<meta property="og:email" content="info@acme.de">',
    '<meta name="author" content="Acme, info@acme.de">',
    '<script type="application/ld+json">{"@type":"Dentist","email":"mailto:info\\u0040acme.de",}</script>',
    '<div style="display:none"><p>A dialog that opens on a click holds much more than a decoy does: info@acme.de</p></div>',
    '<a href="#" data-mail-to="vasb/ng/npzr/qbg/qr">Write</a>',
    '<span>ed.e</span><span class="eeb-nodis">1600000</span><span>mca@o</span><span class="eeb-nodis">1600000</span><span>fni</span>',
    '<span data-ep-a="in" data-ep-b="e.de"><span data-ep-a="fo@" data-ep-b="acm"></span></span>',
    '<p>info<span class="at">@</span>acme.de</p>',
    '<p>info"at"acme.de</p>',
    '<p>Write to info at acme.de for details</p>',
    '<a href="http://mailto:info@acme.de">Write</a>',
    `<a href="#${btoa('mailto:info@acme.de')}">Write</a>`,
    '<p>info@remove-this.acme.de</p>',
    '<a href="mailto:info@acme.de">info<span class="x">decoy</span>@<span class="x">away.</span>acme.de</a>',
    '<div style="display:none" id="tab2">E-Mail: info@acme.de</div>',
    '<svg><title/><style/></svg><p>info@acme.de</p>',
    '<script>var s="=b!isfg>#nbjmup;jogpAbdnf/ef#?";document.write(shift(s))</script>',
    `<script>document.write(['info', 'acme.de'].join('@'))</script>`,
    `<a href="javascript:sendMail('info','acme','de')">Write</a>`,
    `<a href="javascript:mailto('acme.de','info')">Write</a>`,
  ])('is read from %s', async (html) => {
    expect(await emailsOf(html)).toEqual(['info@acme.de']);
  });

  it.each([
    ['<p>ann.lee at acme.co.uk</p>', 'ann.lee@acme.co.uk'],
    ['<p>ann (dot) lee (at) acme (dot) org</p>', 'ann.lee@acme.org'],
    ['<p>Ann.Lee@Mail.Acme.com</p>', 'ann.lee@mail.acme.com'],
    ["<p>o'brien+web@acme.ie</p>", "o'brien+web@acme.ie"],
    ['<a href="mailto:INFO@JUNKREMOVERS.COM">Write</a>', 'info@junkremovers.com'],
    ['<p>INFO@JUNKREMOVERS.COM</p>', 'info@junkremovers.com'],
    ['<p>info@junkREMOVERS.com</p>', 'info@junkremovers.com'],
    ['<p>info@austin.myDentist.com</p>', 'info@austin.mydentist.com'],
    ['<p>info@Austin.Dental.Com</p>', 'info@austin.dental.com'],
    ['<p>2024info@acme.de</p>', '2024info@acme.de'],
    ['<p>bo.o’lee@oak.example</p>', "bo.o'lee@oak.example"],
    ['<a href="mailto:bo.o’lee@oak.example">Write</a>', "bo.o'lee@oak.example"],
    ['<p>info@müller.de</p>', 'info@müller.de'],
    ['<p>联系ann@acme.cn谢谢</p>', 'ann@acme.cn'],
    ['<p>ann@mail.uni-acme.de</p>', 'ann@mail.uni-acme.de'],
    ['<p>ann@163.com</p>', 'ann@163.com'],
    ['<p>Tel. 030 123456/ann@acme.de</p>', 'ann@acme.de'],
    ['<p>vasb@npzr.qr</p>', 'info@acme.de'],
    ['<span class="__eae_r13">naa@npzr.ng</span>', 'ann@acme.at'],
    ['<span class="__eae_r47">2??o24&gt;6]2E</span>', 'ann@acme.at'],
    ['<a href="znvygb:naa@npzr.se">naa@npzr.se</a>', 'ann@acme.fr'],
    ['<a data-enc-email="naa[at]npzr.vg">Write</a>', 'ann@acme.it'],
  ])('is kept whole in %s', async (html, email) => {
    expect(await emailsOf(html)).toEqual([email]);
  });

  it('is kept beside another that it ends with', async () => {
    const emails = await emailsOf('<a href="mailto:ann@acme.de">Ann</a> joann@acme.de, mary.ann@acme.de');
    expect(emails).toEqual(['ann@acme.de', 'joann@acme.de', 'mary.ann@acme.de']);
  });

  it('comes back from a mailto: link unchanged but for its case', async () => {
    const bait = fc.constantFrom(
      ...'REMOVE NOSPAM remove-this E-Mail www http at dot 12345678 info myDentist Com De 2x'.split(' '),
    );
    const joined = (piece, joints: string[]) =>
      fc
        .tuple(fc.array(fc.tuple(fc.oneof(bait, piece), fc.constantFrom(...joints)), { maxLength: 3 }), piece)
        .map((parts) => parts.flat(2).join(''));
    const local = joined(fc.stringMatching(/^[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]{0,5}[kqK]$/), ['', '.']);
    const host = joined(fc.stringMatching(/^[A-Za-z0-9]{0,4}[kqK]$/), ['', '.', '-']);
    const suffix = fc.constantFrom('com', 'COM', 'Org', 'de', 'co.uk', 'Dental', 'example');
    const property = fc.asyncProperty(local, host, suffix, async (name, domain, end) => {
      const email = `${name}@${domain}.${end}`;
      const link = `<a href="mailto:${encodeURIComponent(name)}@${domain}.${end}?subject=Hi">Write</a>`;
      expect((await readHtml(link, { url: `https://${domain}.${end}/` })).addresses).toEqual([email.toLowerCase()]);
    });
    await fc.assert(property, { seed: 15, numRuns: 400 });
  });

  it('is found wherever it stands in prose, however it is spelled', async () => {
    const name = fc.stringMatching(/^[bcfgk][aeiou][lmnrs][aeiou]k[0-9]?$/);
    const spelling = fc.constantFrom(
      ['@', '.'],
      ['[at]', '.'],
      [' (at) ', ' (dot) '],
      ['&#64;', '&#46;'],
      ['<b>@</b>', '.'],
    );
    const around = fc.constantFrom([' ', ' '], [' (', ') '], [': ', '. '], ['<br>', '<br>'], [' <a>', '</a>, ']);
    const property = fc.asyncProperty(
      name,
      name,
      spelling,
      around,
      fc.lorem(),
      async (local, host, [at, dot], [open, close], words) => {
        expect(await emailsOf(`<p>${words}${open}${local}${at}${host}${dot}org${close}${words}</p>`)).toEqual([
          `${local}@${host}.org`,
        ]);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 200 });
  });
});

describe('what only looks like an address', () => {
  it.each([
    '<img src="logo@2x.jpg"><p>logo@2x.png, hero@3x.webp and font@latin.woff</p>',
    '<p>npm i react@18.2.0 lodash@4.17.21.zip core@next.js</p>',
    '<script>var config = {owner: "dev@acme.de"}; location.href = next</script>',
    '<script>analytics.push({user: "dev@acme.de"})</script>',
    '<script type="application/json">{"email":"dev@acme.de"}</script>',
    '<style>/* by dev@acme.de */</style><!-- dev@acme.de -->',
    '<p>https://0123456789abcdef0123456789abcdef@o1.ingest.sentry.io/5</p>',
    '<input placeholder="ann@acme.de" value="ann@acme.de"><textarea>ann@acme.de</textarea>',
    '<p>you@example.com, name@domain.de, your.name@acme.de, info@yourcompany.com, max.mustermann@web.de</p>',
    '<p>vorname.nachname@acme.de, john.doe@email.com, info@mysite.com</p>',
    '<a href="mailto:?subject=Look&body=ann@acme.de">Share</a>',
    '<p>Follow @ann@mastodon.social or https://medium.com/@ann.de</p>',
    '<a href="https://mastodon.social/@ann">ann@mastodon.social</a>',
    '<p>git clone git@github.com:acme/site.git; ssh root@server.acme.de; ftp://ann:pw@acme.de</p>',
    '<p>More info at acme.de. She is an editor at Vox.com. Email us at acme.de/contact</p>',
    '<p>Meet us @ home. In time. Follow us @acme.de</p>',
    '<p>Wien (AT) www.acme.at, Graz (AT) Acme.de</p>',
    '<p>a***n@acme.de</p>',
    '<code>getty@tty1.target</code> <code>mail -s Hi ann@acme.de</code><pre>to = ann@acme.de</pre>',
    '<pre><code><span>ann@acme.de</span></code></pre>',
    '<p>It may stop at any point in time (article at acme.de)</p>',
    '<p>your@email.com, ihre@mail.de, a@b.com, ann@provider.de</p>',
    '<p>See work-at-home.com and www.look-at-me.de. Get Node.js at nodejs.org</p>',
    '<a href="mailto:trap@acme.de" style="display:none">trap@acme.de</a>',
    '<p>Foto: ann@pixelio.de</p><img alt="Ann@pixabay.com">',
    '<p>ann@chaos.social, XMPP: ann@acme.de</p><a href="https://toot.cafe/@ann">ann@toot.cafe</a>',
    '<meta name="fediverse:creator" content="ann@acme.de"><meta name="author" content="noreply@blogger.com">',
    '<p>Thanks@all.Es war gut. Sign in at outlook.com. The mail went at 10.am</p>',
    '<p>johndoe@gmail.com, m.mustermann@web.de, v.nachname@acme.de, hello@yourstore.com</p>',
    '<a href="mailto:enteryour@addresshere.com?subject=Look">Share</a>',
    '<script>var c = {support: "dev@acme.de"}; a.href = "mailto:" + other</script>',
    '<p>a…n@acme.de and https://acme.de/leave?who=ann@acme.de</p>',
    '<p>sup€rm@rket.de and sh@p.de/offers/today</p>',
  ])('is left out of %s', async (html) => {
    expect(await emailsOf(html)).toEqual([]);
  });
});

describe('the order of addresses', () => {
  const page = '<p>studio@designer.de privacy@acme.example acme@gmail.com ann@acme.example info@acme.example</p>';

  it("puts the site's own domain first, and its front door before its back offices", async () => {
    expect(await emailsOf(page)).toEqual([
      'info@acme.example',
      'ann@acme.example',
      'privacy@acme.example',
      'acme@gmail.com',
      'studio@designer.de',
    ]);
  });

  it('can leave out role addresses', async () => {
    expect((await readHtml(page, { includeGenericEmails: false })).addresses).toEqual([
      'ann@acme.example',
      'acme@gmail.com',
    ]);
  });
});
