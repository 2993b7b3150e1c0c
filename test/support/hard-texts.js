const TEXTS = {
  Zulu: 'Sicela ufunde umbhalo wonke ngaphambi kokuthi uphendule imibuzo yamakhasimende ethu. ',
  'Zulu with English': 'Sicela ufunde the report ngaphambi kokuthi uphendule for amakhasimende ethu. ',
  Finnish: 'Lukekaa käyttöohjeet huolellisesti ennen järjestelmän uudelleenkäynnistämistä. ',
  Welsh: 'Darllenwch y cyfarwyddiadau yn ofalus cyn ailgychwyn y cyfrifiadur. ',
  Yoruba: 'Jọ̀wọ́ ka gbogbo ìwé náà kí o tó dáhùn àwọn ìbéèrè. ',
  Amharic: 'እባክዎ ከመመለስዎ በፊት ሙሉውን ሰነድ በጥንቃቄ ያንብቡ። ',
  Lao: 'ກະລຸນາອ່ານເອກະສານທັງໝົດກ່ອນຕອບ ',
  Tibetan: 'ལན་མ་བཏབ་གོང་ཡིག་ཆ་ཆ་ཚང་ཀློག་རོགས། ',
  Dhivehi: 'ޖަވާބު ދިނުމުގެ ކުރިން ލިޔުން ކިޔާ ',
  Cantonese: '唔該你答之前睇晒成份文件先啦。',
  'Russian in capitals': 'ПРОЧИТАЙТЕ ВЕСЬ ДОКУМЕНТ ПЕРЕД ОТВЕТОМ. ',
  'decomposed Korean': '답하기 전에 문서를 모두 읽으세요. '.normalize('NFD'),
  spinners: '⣾⣽⣻⢿⡿⣟⣯⣷ ',
  emoji: '🧑‍🔬🪢🫠🇿🇦 ',
  'a coloured log': '\x1b[32m✓\x1b[39m test/a.js (3 tests) 12ms\r\n',
  'a listing': '-rwxr-xr-x 1 root root  68496 Sep 20  2022 xzdiff\n',
  'a tree': '│   ├── ┬ src\n',
};

/** Texts that take many tokens for their length. */
export const HARD_TEXTS = Object.fromEntries(Object.entries(TEXTS).map(([name, text]) => [name, text.repeat(20)]));
