// Which events match a search, and how well. Case, accents, ligatures and the style of quotation marks are ignored.
const PLAIN = { œ: "oe", æ: "ae", ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", "’": "'", "‘": "'", "ʼ": "'", "`": "'" };
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f"“”„«»‹›]/g, "").replace(/[œæßøłđı’‘ʼ`]/g, (letter) => PLAIN[letter]);

// One test for each word; "2011-12" stands for "December 2011". A number must be whole, or "2011" would match long ids.
function searchTests(query) {
  const spelled = (_, year, month) => monthNames.format(Date.UTC(year, month - 1, 15));
  const words = folded(query.replace(/(?<!\S)(\d{4})-(0[1-9]|1[0-2])(?!\S)/g, spelled)).split(/\s+/).map((word) => word.replace(/^'+|[',]+$/g, "")).filter(Boolean);
  return words.map((word) => {
    const whole = /^\d+$/.test(word) && new RegExp(`(?<!\\d)${word}(?!\\d)`);
    return (text) => (whole ? whole.test(text) : text.includes(word));
  });
}

const monthNames = new Intl.DateTimeFormat("en-GB", { month: "long", year: "numeric", timeZone: data.timezone });
const MONTH_STEP = 27 * 24 * 3600e3;

// Each month that an event touches, as in "December 2011".
function months({ start, end }) {
  const times = [start, end];
  for (let time = Math.max(start, end - 400 * MONTH_STEP); time < end; time += MONTH_STEP) times.push(time);
  return new Set(times.map((time) => monthNames.format(time)));
}

function postText(post) {
  const replies = post.replies.flatMap((reply) => [reply.author, reply.text]);
  return (post.folded ??= folded([post.id, post.author, post.title, post.text, ...post.tags, ...post.links, ...replies].join(" ")));
}

// A lone post is named by a whole sentence, which holds a search's words more easily than an event's name does.
const SLIGHT = { minor: 0.92, album: 0.92 };

// 0 for no match. A word counts most in the event's name and dates, nearly as much in its description, and least in its posts.
function relevance(event, tests) {
  if (!tests.length) return 1;
  event.folded ??= {
    name: folded([event.name, ...months(event)].join(" ")),
    about: folded([event.id, event.headline, event.place, ...event.keywords].join(" ")),
    rest: folded([...event.network.authors, ...(event.highlights?.domains ?? [])].map(([name]) => name).join(" "))
      + " " + postsOf(event).map(postText).join(" "),
  };
  const { name, about, rest } = event.folded;
  const points = tests.map((test) => (test(name) ? 100 : test(about) ? 90 : test(rest) ? 1 : 0));
  return points.includes(0) ? 0 : points.reduce((sum, each) => sum + each) * (SLIGHT[event.kind] ?? 1);
}
