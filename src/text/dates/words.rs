//! The words that a date may have. A word that is not here makes the date unreadable.

/// Whole names and usual abbreviations, a line for each language, from January on. `|` parts the
/// forms of one month.
const MONTHS: [&str; 17] = [
    "january|jan february|feb march|mar april|apr may june|jun july|jul august|aug september|sep|sept \
     october|oct november|nov december|dec",
    "januar|jänner|jän februar märz|mär|mrz april mai juni juli august september oktober|okt november dezember|dez",
    "janvier|janv février|févr|fév mars avril|avr mai juin juillet|juil août septembre octobre novembre décembre|déc",
    "enero|ene febrero marzo abril|abr mayo junio julio agosto|ago septiembre|setiembre octubre noviembre diciembre|dic",
    "janeiro fevereiro|fev março abril maio junho julho agosto setembro|set outubro|out novembro dezembro",
    "gennaio|gen febbraio marzo aprile maggio|mag giugno|giu luglio|lug agosto settembre ottobre|ott novembre dicembre",
    "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "januari februari maart|mrt april mei juni juli augustus|augusti september oktober november december|desember",
    "januar|januara februar|februara mart|marta april|aprila maj|maja jun|juna jul|jula avgust|avgusta|avg \
     septembar|septembra oktobar|oktobra novembar|novembra decembar|decembra",
    "јануар|јануара фебруар|фебруара март|марта април|априла мај|маја јун|јуна јул|јула август|августа \
     септембар|септембра октобар|октобра новембар|новембра децембар|децембра",
    "январь|января февраль|февраля март|марта апрель|апреля май|мая июнь|июня июль|июля август|августа \
     сентябрь|сентября октябрь|октября ноябрь|ноября декабрь|декабря",
    "січень|січня лютий|лютого березень|березня квітень|квітня травень|травня червень|червня липень|липня \
     серпень|серпня вересень|вересня жовтень|жовтня листопад|листопада грудень|грудня",
    "styczeń|stycznia luty|lutego marzec|marca kwiecień|kwietnia maj|maja czerwiec|czerwca lipiec|lipca \
     sierpień|sierpnia wrzesień|września październik|października listopad|listopada grudzień|grudnia",
    "leden|ledna únor|února březen|března duben|dubna květen|května červen|června červenec|července srpen|srpna \
     září říjen|října listopad|listopadu prosinec|prosince",
    "siječanj|siječnja veljača|veljače ožujak|ožujka travanj|travnja svibanj|svibnja lipanj|lipnja srpanj|srpnja \
     kolovoz|kolovoza rujan|rujna listopad|listopada studeni|studenog|studenoga prosinac|prosinca",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "január február március április május június július augusztus szeptember október november december",
];

/// As `MONTHS`, from Monday on.
const WEEKDAYS: [&str; 21] = [
    "monday|mon tuesday|tue|tues wednesday|wed thursday|thu|thur|thurs friday|fri saturday|sat sunday|sun",
    "montag|mo dienstag|di mittwoch|mi donnerstag|do freitag|fr samstag|sonnabend|sa sonntag|so",
    "lundi|lun mardi|mar mercredi|mer jeudi|jeu vendredi|ven samedi|sam dimanche|dim",
    "lunes martes miércoles|mié jueves|jue viernes|vie sábado|sáb domingo|dom",
    "segunda|seg terça|ter quarta|qua quinta|qui sexta|sex sábado domingo",
    "lunedì martedì mercoledì giovedì|gio venerdì sabato|sab domenica",
    "dilluns dimarts dimecres dijous divendres dissabte diumenge",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    "måndag|mandag tisdag|tirsdag onsdag torsdag fredag lördag|lørdag söndag|søndag",
    "ponedeljak|ponedjeljak utorak sreda|srijeda četvrtak petak subota nedelja|nedjelja",
    "понедељак уторак среда четвртак петак субота недеља",
    "понедельник вторник среда четверг пятница суббота воскресенье",
    "понеділок вівторок середа четвер пятниця субота неділя",
    "poniedziałek wtorek środa czwartek piątek sobota niedziela",
    "pondělí úterý středa čtvrtek pátek sobota neděle",
    "pazartesi salı çarşamba perşembe cuma cumartesi pazar",
    "hétfő kedd szerda csütörtök péntek szombat vasárnap",
    "월요일 화요일 수요일 목요일 금요일 토요일 일요일",
    "月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日",
    "星期一|周一 星期二|周二 星期三|周三 星期四|周四 星期五|周五 星期六|周六 星期日|星期天|周日",
    "월|月 화|火 수|水 목|木 금|金 토|土 일|日",
];

/// Words that say nothing of the moment: prepositions, units, ordinals' endings, and names of
/// local time.
const FILLERS: &str = "t at on by of the due until before st nd rd th h um den der uhr à le er de del d a la las \
    às feira alle ore om kl u o v r г года р у в ч godine године 년 年 까지 \
    kst jst cet cest eet eest bst est edt cst cdt mst mdt pst pdt et ct pt ist msk local time";

pub const MORNING: [&str; 6] = ["am", "오전", "午前", "上午", "öö", "vorm"];
pub const AFTERNOON: [&str; 6] = ["pm", "오후", "午後", "下午", "ös", "nachm"];

/// The places, from 1, that a word has in any language.
fn places_in(languages: &[&str], word: &str) -> Vec<i8> {
    let place = |line: &&str| line.split_whitespace().position(|forms| forms.split('|').any(|it| it == word));
    let mut places: Vec<i8> = languages.iter().filter_map(place).map(|at| at as i8 + 1).collect();
    places.sort();
    places.dedup();
    places
}

/// `listopad` is October in Croatia and November in Poland.
pub fn months(word: &str) -> Vec<i8> {
    places_in(&MONTHS, word)
}

pub fn weekday(word: &str) -> Option<i8> {
    places_in(&WEEKDAYS, word).first().copied()
}

pub fn is_filler(word: &str) -> bool {
    FILLERS.split_whitespace().any(|filler| filler == word)
}

#[test]
fn every_language_has_twelve_months_and_seven_days() {
    assert!(MONTHS.iter().all(|line| line.split_whitespace().count() == 12));
    assert!(WEEKDAYS.iter().all(|line| line.split_whitespace().count() == 7));
}
