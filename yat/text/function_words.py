"""Function words by language. A search drops them from a query, and they tell one language from another."""

from yat.text.tokens import STOP_WORDS


def _set(words: str) -> frozenset[str]:
    return frozenset(words.casefold().split())


# Languages in Latin letters, by the name of their Snowball stemmer. Vietnamese needs none.
LATIN = {
    "english": STOP_WORDS | _set("s t many much"),
    "german": _set(
        """der die das den dem des ein eine einen einem einer eines und oder aber in im an am auf aus bei beim mit
        nach von vom vor zu zum zur für über unter durch um als ist sind war waren wird werden wurde wurden hat haben
        hatte hatten sein seine sich es er sie nicht auch dass man kann viel viele was wer wen wem wessen wie wo wann
        warum welche welcher welches welchen welchem wofür womit wodurch worauf woraus wozu"""
    ),
    "spanish": _set(
        """el la los las un una de del a al en con por para sobre entre y o pero que se su sus lo le es son era eran
        fue fueron ha han había hay está están no más como cuando donde este esta qué quién quiénes cuál cuáles cómo
        cuándo dónde cuánto cuánta cuántos cuántas"""
    ),
    "french": _set(
        """le la les l un une de du des d à au aux en dans sur avec par pour et ou mais que qu qui se s sa son ses il
        elle ils on ce cette est sont était été a ont ne n pas plus quoi quel quelle quels quelles comment quand où
        pourquoi combien"""
    ),
    "portuguese": _set(
        """o a os as um uma de do da dos das em no na nos nas ao à com por pelo pela para e ou mas que se seu sua é
        são era foi foram tem não mais quem qual quais como quando onde quanto quantos quantas"""
    ),
    "italian": _set(
        """il lo la l i gli le un una di del della dei delle a al alla da in nel nella su con per e o ma che si suo
        sua è sono era fu ha hanno non più chi cosa quale quali qual come quando dove perché quanto quanti quante"""
    ),
    "romanian": _set(
        """un o unui unei de la în din pe cu pentru prin și şi sau dar că să se a al ai ale au este sunt era erau fost
        nu mai lui cel cea ce cine care cui cum când unde cât câtă câți câţi câte"""
    ),
    "dutch": _set(
        """de het een van in op aan met voor door naar uit te en of maar dat die dit is zijn was waren wordt worden
        werd heeft hebben niet ook er wat wie welk welke hoe waar wanneer waarom hoeveel"""
    ),
    "swedish": _set(
        """en ett den det de av i på till med för från och eller men att som är var har hade inte sig vad vem vilken
        vilket vilka hur när varför många"""
    ),
    "danish": _set(
        """en et den det de af i på til med for fra og eller men at som der er var har havde blev ikke sig hvad hvem
        hvilken hvilket hvilke hvor hvordan hvornår hvorfor mange"""
    ),
    "norwegian": _set(
        """en et den det de av i på til med for fra og eller men at å som er var har hadde ble ikke seg hva hvem
        hvilken hvilket hvilke hvor hvordan når hvorfor mange"""
    ),
    "finnish": _set(
        """ja tai mutta että on ovat oli olivat ei se sen hän tämä joka jos kun kuin myös kanssa mikä mitä minkä kuka
        missä milloin miksi miten kuinka monta"""
    ),
    "polish": _set(
        """i w z na do o od po przez dla lub ale że to się jest są był była było nie co kto który która które jaki
        jaka jakie jak gdzie kiedy dlaczego ile czy"""
    ),
    "czech": _set(
        """a v ve z na do o od po pro s se k nebo ale že to je jsou byl byla bylo není co kdo který která které jaký
        jaká jaké jak kde kdy proč kolik"""
    ),
    "hungarian": _set(
        "a az egy és vagy de hogy is nem van volt meg ez mint mi mit ki melyik milyen hol mikor miért hogyan hány"
    ),
    "turkish": _set(
        """ve veya ama bir bu şu o da de ile için gibi olarak olan daha çok en ki mi mı mu mü ın in un ün nın nin nun
        nün ne nedir neydi neler nelerdir neyi neye kim kimdir kimdi kimin hangi hangisi hangisidir nerede nereye
        nasıl neden niçin kaç kaçtır kadar"""
    ),
    "indonesian": _set(
        """dan atau yang di ke dari pada untuk dengan dalam oleh ini itu adalah tidak akan apa apakah siapa mana kapan
        mengapa bagaimana berapa"""
    ),
    "vietnamese": _set(
        """và hoặc của là có được bị đã sẽ các những một trong ở với cho để từ vào này đó không khi gì ai nào đâu sao
        bao nhiêu mấy"""
    ),
}

# Russian, Greek, Arabic and Hindi. Their scripts keep them apart, so they need no guess at the language.
OTHER_SCRIPTS = _set(
    """и или но а в во на с со к по из от до за для о об у не ли же это как был была было были быть является его ее
    её их он она они что чем чего кто кого кому кем какой какая какое какие какого каком каким каких какую какими
    каков какова каково каковы где куда когда почему зачем сколько
    ο η το οι τα του της των τον την τη τους τις ένα ένας μια και ή σε στο στη στην στον στα στις στους από με για
    να θα δεν που ότι είναι ήταν έχει τι ποιος ποια ποιο ποιοι ποιες ποιον ποιου ποιας ποιους πού πότε πώς γιατί
    πόσο πόσα πόσοι πόσες πόσους
    في من إلى الى على عن مع و أو أن إن التي الذي الذين هذا هذه ذلك هو هي كان كانت تم لا قد ما ماذا متى أين كيف
    لماذا كم أي هل
    का की के को में से पर ने और या है हैं था थी थे एक यह वह इस उस कि भी लिए गया किया जाता नहीं क्या कौन किस किसे किसने
    किसके किसका किसकी किन कब कहाँ कहां क्यों कैसे कितना कितनी कितने सा सी"""
)

# Chinese, Japanese, Korean and Thai. With no spaces to go by, only question words are safe to cut out of a query.
UNSPACED_QUESTIONS = _set(
    """为什么 什么时候 是什么 什么是 什么 怎么 如何 多少 哪些 哪个 哪里 哪 谁
    為什麼 什麼時候 是什麼 什麼是 什麼 怎麼 哪個 哪裡 誰 とは何 ですか とは なぜ 무엇인가 무엇 누구 어디 언제 어떻게
    คืออะไร อะไร ใคร ที่ไหน ไหน เมื่อไร เมื่อไหร่ เมื่อใด เท่าไร เท่าไหร่ เท่าใด อย่างไร ทำไม ใด"""
)
