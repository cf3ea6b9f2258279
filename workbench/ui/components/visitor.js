// Tabs that were open before the cookie was set each made up an id: the first one's stands.
export default function ({ data, setTriggerValue }) {
  const stored = document.cookie.match(new RegExp(`(?:^|; )${data.cookie}=(\\w+)`))?.[1];
  if (!stored) document.cookie = `${data.cookie}=${data.id}; path=/; SameSite=Strict`;
  else if (stored !== data.id) setTriggerValue("event", stored);
}
