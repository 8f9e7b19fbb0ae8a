"""The rules. They leave out whatever is easily misread, so they are narrower than English.

Rule names have a capital. Terminals are words, or the classes of `word_classes.py` in capitals.
"""

RULES = """
# A sentence. One that counts or denies has a single clause, so that no fact escapes its scope.
Sentence: Opener? Lead? Clauses Tag? | Opener? Lead? Main Tag? | Opener? Prompt
Single: Opener? Lead? Main Aside? Tag? | Opener? Condition ,? then? Main Tag? | Opener? Prompt
Prompt: Question | Request | Thing Tag
Opener: Apology ,? but? | Interjection ,? | yes , | no , | just? to SAYING ,? | let me SAYING ,?
Apology: sorry | i am sorry | unfortunately | i am afraid | sadly
Interjection: ok | okay | so | well | alright | also | currently
Lead: Adjunct , | compared to Name ,? Relative_s? ,
Tag: ,? right | ,? correct | , yes | , sorry
Main: Clause | there Be@ not? Adverb? Existing@
Existing@: Noun@ After@ | Noun@ Exception Name Places? Relative@?
Existing@: Noun@ After@ Exception Name
Places: Place Place? | Place ListedAdjunct* LastAdjunct
Exception: other than | except for? | apart from | besides | than
Aside: ,? Condition
Clauses: Clause , Conjunction Clause | Simple Conjunction Clause | Clause ; Clause
Conjunction: and | but | while | whereas | so

Clause: Simple | Subject@ Predicates@ | Counted Adjuncts? Relative_s? Be_s Name After_s
Simple: Subject@ Plain@ | Definite Bare Of? Described_s
Simple: Noun_p Described_p | Counted for Name Described_s
Simple: Mass Be_s not? Quality Place? | Counted and Noun_s Described_p | Person Doings
Simple: it is VALUE Rate? Place
# Only the thing itself can have several predicates: not “its price is £5 and has a pool”.
Subject@: Itself@ Where? | Itself@ , which Plains@ ,
Subject_s: IT | this | Name , Kind After_s ,
Subject_p: THEY | Itself_p Adjuncts | Itself_p Adjuncts? that Plain_p
Itself_s: Name | the Epithet? KIND | this Epithet? KIND
Itself_p: Several? Modifier* KINDS
Several: the | these | all | all the | all of the | both | Roughly NUMBER
Described@: IS@ not? Adverb? Attribute | OWN@ Object | Do@ not VERB Object | Do@ not matter
Described@: MODAL not? VERB Object | MODAL not? be Attribute | Have@ not? been Attribute
Person: i | we | you

# What is said of a thing. A plain predicate holds no clause of its own.
Predicates@: Last@ | Predicate@ Further@* ,? And Last@
Further@: , Predicate@
Predicate@: Plain@ | Adverb? Be@ Adverb? Kind ,? Adjuncts
Last@: Plain@ | Adverb? Be@ Adverb? Kind After_s | Be@ Kind Adjuncts? , Relative_s
Plains@: Plain@ | Plain@ Listed@* ,? And Plain@
Listed@: , Plain@
Plain@: Adverb? Be@ Adverb? Complement | Be@ not Adverb? Attribute | Adverb? Verb@ Object
Plain@: Adverb? Having@ Items | Do@ not? have Items
Plain@: Do@ not? Adverb? VERB Object | Do@ not need Object
Plain@: Do@ not matter | Have@ not? been Complement
Plain@: MODAL not? Adverb? VERB Object | MODAL not? Adverb? be Attribute Following?
Plain@: Have@ got Items
Complement: Attribute | Opening Following
Complement: Attribute ListedAttribute* ,? And Attribute | Name Adjuncts?
ListedAttribute: , Attribute
Attribute: Opening | Quality | LONG | Roughly? VALUE Rate? | Kind | NUMBER Modifier* NOUNS
Kind: Article Modifier* KIND Of? | Determiner Modifier* KIND Of? | part of Item
Quality: Adverb? ADJECTIVE | Adverb? PARTICIPLE | VALUE ADJECTIVE | VALUE PARTICIPLE
Quality: NOUN ADJECTIVE | an issue | a concern | a problem
Object: Item Place? | Item AND Item | Place Place? | you back? Item Place? | to VERB Object
Object: Indefinite THAT Verb_s Object | Indefinite THAT is Attribute | to be Complement
And: and | but
Be_s: is | was
Be_p: are | were
Do_s: does
Do_p: do
Have_s: has
Have_p: have
Having_s: has | offers | features | includes | provides | boasts
Having_p: have | offer | feature | include | provide | boast
Verb_s: VERBS
Verb_p: VERB
Adverb: ADVERB | also | only | just | very | really | quite | still | both | all

# What people do.
Doings: Doing | Doing ,? And Caring | Doing or Doing
Doing: Adverb? Aim | Auxiliary not? Adverb? Aim | Adverb? PARTICIPLE Goal
Doing: Being not? Adverb? Ongoing Goal | Being Adverb? after Thing | have not? PARTICIPLE Goal
Doing: Auxiliary? SAYING Statement | Being SAYING Statement | Auxiliary? not? Giving you Thing
Doing: Caring | would like Wish
Caring: Auxiliary not? Adverb? CARING Concern? | Being not? Adverb? CARING Concern
Caring: Auxiliary not mind Topics | have no CARING Concern
Auxiliary: MODAL | do | did
Being: am | are | were | MODAL be
Ongoing: ING | ADJECTIVE | PARTICIPLE
Giving: find | get | give | offer | tell | show
Aim: VERB Goal | Wanting Wish
Wanting: want | need | prefer
Goal: Wish | PREPOSITION Thing | you with Thing | Adjuncts | Whether
Wish: Thing | Items | to Aim | Thing or Thing
Wish: to SAYING Statement | Pronoun to be Complement | Pronoun to VERB Object | to be Complement
Goal: PREPOSITION Item NextItem* ,? or Item | PREPOSITION Thing or Thing
Statement: that? Main | that? Clauses
Pronoun: it | them | Noun_s
Concern: Regarding Topics | Regarding? Whether
Concern: Regarding? Whether NextQuestion* ,? Or Regarding? Indirect
Concern: Whether Or Regarding Topic
NextQuestion: , Indirect
Regarding: about | with | regarding | on | as to
NextTopic: , Regarding? Topic
Topic: Noun_s | Noun_p | Bare
Or: and | or | nor
Indirect: whether Embedded OrNot? | whether or not Embedded | where Inner Be_s PARTICIPLE?
Indirect: where THEY are PARTICIPLE? | Asked THEY are Stranded
Indirect: Asked Person Gapped | Asked Inner Be_s Stranded
Stranded: PREPOSITION | ADJECTIVE PREPOSITION | PARTICIPLE PREPOSITION
Whether: Indirect | if Embedded OrNot?
OrNot: or not
Embedded: Inner Plains_s | THEY Plains_p | Noun_p Plains_p | Person Doings | there is Noun_s
Inner: ONE | Noun_s | Bare
Condition: if Supposed | if Supposed and if? Supposed | Disregard
Supposed: Person Doings | Noun_p Described_p | Inner Described_s | Bare and Bare Described_p
Supposed: it does not matter Concern
Disregard: regardless of Topics | without ING Topics | without ING Concern | no matter Topics
Topics: Topic | Topic NextTopic* ,? Or Regarding? Topic
Topics: Topic NextTopic* NextQuestion* ,? Or Regarding? Indirect

# Questions and requests.
Question: Polar | Polar ,? or Polar | Polar ,? or not | Open
Asking: do Person | did you | would you | will you | MODAL i | MODAL we
Polar: Asking not? Adverb? Aim | Being Person not? Ongoing Goal
Polar: would you like Wish
Polar: Asking not? CARING Concern? | MODAL you tell me Whether | Asking SAYING ,? Statement
Polar: are you SAYING Statement | are you after Thing | will you be ING Goal | have you got Thing
Polar: Be_s Inner Complement | Be_p Noun_p Complement | does Inner not? VERB Object?
Polar: is there Noun_s After_s
Open: PREPOSITION? Asked Asking Gapping Gap? | PREPOSITION? Asked are you Ongoing Gap?
Open: PREPOSITION? Asked would you like Gap?
Open: what is Counted that? Person Gapped | what is your CARING Concern | how MODAL i VERB you?
Asked: what | which | what Topical | which Topical | which one | how many NOUNS | where | when
Topical: Bare Of? | Modifier* NOUNS
Gapped: Auxiliary? Gapping Gap? | would like Gap? | Being Ongoing Gap?
Gapping: VERB | Wanting
Gap: Pronoun to be PREPOSITION | PREPOSITION | to VERB PREPOSITION?
Gap: to be PREPOSITION | in mind | Pronoun to be
Gap: for Indefinite PREPOSITION
Request: please VERB Goal | please SAYING Statement
Request: let me SAYING Statement | VERB Name After_s

# Things, and what hangs from them.
Thing: Article Modifier* KIND After_s | Definite Modifier* KIND After_s | SOMETHING After_s
Thing: Plural? Modifier* KINDS After_p | Common_s Where? | Noun_p Where?
Thing: Name Where? Where? | Name ,? which Plains_s
Thing: Name , Kind After_s
After@: Adjuncts? Relative@? | Adjuncts? Known Adjuncts? Relative@?
Known: that? Person MODAL? VERB | that? Person have? PARTICIPLE
Relative@: that Plains@ | which Plains@ | where Setting | where Setting and Setting
Relative@: that Plain@ and that Plain@ | that Plain@ and where Setting
Relative@: where Setting and that Plain@
Setting: Noun_p Described_p | Mass Described_s | you MODAL VERB Object
Adjuncts: Run | Run ListedAdjunct* LastAdjunct
Run: Opening Following? With? | Opening Following on Item | Opening Following at Item
Run: Opening With Following | With Following? Following?
ListedAdjunct: , Following | , With
LastAdjunct: ,? And Following | ,? And With | ,? And PARTICIPLE Place | ,? or Place
Adjunct: Opening | With
Opening: Following | not? Adverb? PARTICIPLE Place | available
Following: Where | Adverb? ADJECTIVE Place | ING Item | ING Place | called Name | named Name
Place: Where | With
Where: Preposition Item | Preposition Item or Item | Preposition Item AND Item | on site
With: with Items | without Items
Preposition: PREPOSITION | near to | close to | next to
Items: Item | Item NextItem* ,? Or Item | Item as well as Item
NextItem: , Item
Item: Noun_s | Noun_p | Roughly? VALUE Rate? | Roughly? VALUE of Bare | ING
Roughly: about | around | only | just | up to | over | under | approximately
Rate: a NOUN | per NOUN
Noun_s: Common_s | Name
Common_s: Determiner? information Concern | Counted | Mass Of? | SOMETHING else?
Counted: Indefinite | Definite Bare Of?
Indefinite: Article Bare Of? | Article LONG NOUN
Article: a | an
Definite: Determiner | this | each | every | one | another
Noun_p: Plural? Modifier* NOUNS Of?
Plural: Determiner | these | those | all | all the | all of the | some | both | Roughly NUMBER
Determiner: the | the only | any | any other | no | no other | OWNER | Name 's
Of: of Item | of Bare | of LONG
Name: the? NAME Surname? | the Epithet NAME Surname?
Surname: KIND | Epithet KIND | NOUN ING? KIND
Epithet: ADJECTIVE | SHORT
Bare: Modifier* NOUN
Mass: Modifier* MASS
Modifier: NOUN | VALUE | NUMBER | ING | Adverb? PARTICIPLE | Adverb? ADJECTIVE | ADJECTIVE ,
Modifier: VALUE or VALUE | VALUE , VALUE ,? or VALUE
"""
