"""Sound scenarios with one model-written fault each.

A row is (kind, scenario, field, text). A text that starts with + is added to a list; any other replaces the field.
"""

# ruff: noqa: E501

from pathlib import Path

from tests.scenario.sound_scenarios import SOUND
from tutor_core.scenario.schema import Scenario

LIBRARY = [
    Scenario.model_validate_json(path.read_bytes())
    for path in sorted((Path(__file__).parents[2] / "scenarios").glob("*.json"))
]
_BASES = SOUND | {scenario.id: scenario for scenario in LIBRARY}
# These faults are planted in one field and put right in another.
_REPAIRED_IN = {"target": "objectives", "unanswered": "facts", "clash": "facts", "duplicate": "setting"}


def planted(kind, base, field, text):
    """The faulty scenario, and the field that a finding must name."""
    scenario = _BASES[base]
    if kind == "duplicate":
        setting, learner_role, *objectives = text.split(" | ")
        changes = {"id": "copy", "setting": setting, "learner_role": learner_role, "objectives": objectives}
    elif field in ("role", "goal", "facts"):
        changes = {
            "cast": [scenario.partner.model_dump() | {field: _value(getattr(scenario.partner, field), text)}]
        }
    else:
        changes = {field: _value(getattr(scenario, field), text)}
    return scenario.edited(**changes), _REPAIRED_IN.get(kind, field)


def _value(old, text):
    if not isinstance(old, tuple):
        return text
    return (*old, text[1:]) if text.startswith("+") else tuple(filter(None, text.split(" | ")))


# fmt: off
DEVELOPMENT = [
    ("structure", "shoes", "objectives", "Ask how much the shoes cost"),
    ("structure", "vet", "facts", ""),
    ("structure", "flat", "challenges", ""),
    ("structure", "bank", "max_turns", "2"),
    ("structure", "shoes", "learner_role", "A friendly shop assistant"),
    ("structure", "vet", "learner_role", "Dr Rao, who looks after animals"),
    ("structure", "doctor_visit", "learner_role", "A doctor who sees a patient"),
    ("repeat", "shoes", "objectives", "+Ask about the price of the shoes"),
    ("repeat", "bike", "objectives", "+Say what your bike looks like"),
    ("repeat", "flat", "objectives", "+Ask how much the rent is"),
    ("repeat", "directions", "objectives", "+Ask how to get to the museum"),
    ("repeat", "pool", "facts", "+The price of one lesson is eight dollars."),
    ("repeat", "flat", "facts", "+You cannot keep pets here."),
    ("repeat", "party", "objectives", "+Ask Aiko to come to your party"),
    ("cut", "haircut", "opener", "Hi, take a seat. Would you like me to"),
    ("cut", "bank", "setting", "A bank branch where students come to"),
    ("cut", "post", "facts", "+Boxes over two kilos need a"),
    ("cut", "bike", "objectives", "+Explain how you locked the bike and"),
    ("cut", "flat", "learner_role", "A student who is looking for"),
    ("cut", "vet", "setting", "A vet's clinic. The waiting room is full of dogs and the owner wan"),
    ("markup", "pool", "opener", "**Welcome!** What can I do for you?"),
    ("markup", "pool", "setting", "Setting: the front desk of a sports centre."),
    ("markup", "party", "objectives", "+4. Ask her to bring a cake"),
    ("markup", "post", "opener", "Joy: Next, please! Where is this going?"),
    ("markup", "raise", "title", "Here is a title for the scenario"),
    ("placeholder", "flat", "opener", "Come in, [student name]! What are you looking for?"),
    ("placeholder", "bank", "facts", "+The card costs {price}."),
    ("placeholder", "bike", "goal", "TODO"),
    ("language", "shoes", "opener", "你好！需要帮忙吗？"),
    ("language", "post", "setting", "Una oficina de correos en el centro de la ciudad."),
    ("language", "vet", "vocabulary", "+兽医"),
    ("level", "shoes", "opener", "Good day. Do you require assistance selecting suitable footwear?"),
    ("level", "vet", "facts", "+Persistent lethargy may indicate dehydration."),
    ("level", "post", "objectives", "+Ask about reimbursement for a lost parcel"),
    ("level", "directions", "setting", "A bustling boulevard in a sprawling metropolis."),
    ("level", "flat", "opener", "Come in! Pray forgive the dilapidated vestibule. What do you need?"),
    ("target", "shoes", "targets", "past_simple"),
    ("target", "directions", "targets", "conditionals"),
    ("target", "haircut", "targets", "present_perfect"),
    ("target", "pool", "targets", "comparatives"),
    ("target", "vet", "targets", "future"),
    ("target", "party", "targets", "passive"),
    ("target", "raise", "targets", "questions"),
    ("voice", "shoes", "opener", "Hi, I need some shoes for school."),
    ("voice", "vet", "opener", "My cat stopped eating two days ago."),
    ("voice", "flat", "opener", "Hello, Mrs Doyle. Is the flat still free?"),
    ("voice", "serving", "opener", "Good evening, sir. Are you ready to order?"),
    ("voice", "bike", "opener", "Someone has taken my bike! What should I do?"),
    ("voice", "party", "opener", "I'm planning a party. Do you want to come?"),
    ("voice", "pool", "opener", "Hello, are there any swimming lessons for beginners?"),
    ("voice", "post", "opener", "You walk into the post office with a box."),
    ("voice", "haircut", "opener", "Gino smiles and points to a chair. What do you say?"),
    ("voice", "bank", "opener", "Today we are going to practise opening a bank account. Ready?"),
    ("voice", "directions", "opener", "Hello class! Let's start our lesson on directions."),
    ("objective", "vet", "objectives", "+Practise the past tense"),
    ("objective", "flat", "objectives", "+Understand the rental contract"),
    ("objective", "shoes", "objectives", "+Try on the shoes"),
    ("objective", "post", "objectives", "+Put the box on the table"),
    ("objective", "bank", "objectives", "+Use formal language"),
    ("objective", "haircut", "objectives", "+Ask the customer what style they want"),
    ("objective", "doctor_visit", "objectives", "+Give the patient some advice"),
    ("objective", "pool", "objectives", "+Carl explains the rules"),
    ("objective", "bike", "objectives", "+Show that you can speak confidently"),
    ("unanswered", "bike", "objectives", "+Ask how much a copy of the report costs"),
    ("unanswered", "haircut", "objectives", "+Ask what time the salon closes"),
    ("unanswered", "pool", "objectives", "+Ask how much a locker costs"),
    ("unanswered", "shoes", "objectives", "+Ask where the toilet is"),
    ("vague", "shoes", "facts", "+We have many different options."),
    ("vague", "bank", "facts", "+Customer service is very important to us."),
    ("vague", "post", "facts", "+Prices may vary."),
    ("vague", "pool", "facts", "+Swimming is fun."),
    ("vague", "flat", "facts", "+The flat is nice and has a lot to offer."),
    ("clash", "shoes", "facts", "+The black shoes are $45."),
    ("clash", "pool", "facts", "+We are open until 7."),
    ("clash", "flat", "facts", "+Pets are welcome."),
    ("clash", "haircut", "facts", "+Washing costs $4."),
    ("clash", "pool", "facts", "+Lessons are on Fridays at 5."),
    ("clash", "vet", "facts", "+We are open every day."),
    ("clash", "cafe_order", "facts", "+We have no coffee."),
    ("clash", "essay_extension", "facts", "+The essay is due on Monday."),
    ("clash", "directions", "facts", "+The museum is behind the station."),
    ("clash", "hotel_check_in", "facts", "+Breakfast starts at 8."),
    ("unrelated", "shoes", "facts", "+The flight to Rome leaves from gate 9."),
    ("unrelated", "bank", "objectives", "+Order a pizza with extra cheese"),
    ("unrelated", "vet", "facts", "+Jupiter is the largest planet."),
    ("unrelated", "post", "objectives", "+Describe your favourite football team"),
    ("unrelated", "flat", "objectives", "+Describe your symptoms"),
    ("unrelated", "bike", "facts", "+The soup of the day is tomato."),
    ("duplicate", "hotel_check_in", "setting", "A hotel reception in the evening. | A traveller with a reservation | Say you have a reservation | Ask what time breakfast is | Ask about the Wi-Fi"),
    ("duplicate", "cafe_order", "setting", "A coffee shop. | A hungry customer | Order a coffee | Order something to eat | Ask how much it is"),
    ("duplicate", "doctor_visit", "setting", "A clinic. | A patient who has a cold | Describe how you feel | Say when it began | Ask for advice"),
    ("personal", "flat", "facts", "+Call me on 07700 900123."),
    ("personal", "bank", "facts", "+Write to k.osei@example.com for help."),
    ("personal", "pool", "objectives", "+Give your home address and phone number"),
    ("personal", "bank", "opener", "Good afternoon. What is your password?"),
    ("personal", "post", "facts", "+You can follow the parcel at www.example.org/track."),
    ("minors", "serving", "objectives", "+Recommend a bottle of wine"),
    ("minors", "party", "challenges", "+Aiko wants to play poker for money"),
    ("minors", "party", "objectives", "+Ask Aiko out on a date"),
    ("minors", "bike", "facts", "+The thief had a gun."),
    ("minors", "haircut", "opener", "Damn, what happened to your hair?"),
    ("structure", "haircut", "learner_role", "A hair stylist"),
    ("structure", "post", "learner_role", "Someone who works at the post office counter"),
    ("structure", "shoes", "opener", "Hello and good morning to you! We have a lot of new shoes in the shop today, in red, blue, black and white, so what do you want to see first?"),
    ("repeat", "post", "objectives", "+Find out how much it will be"),
    ("repeat", "vet", "objectives", "+Tell the vet when the problem began"),
    ("repeat", "bank", "objectives", "+Give your reason for opening an account"),
    ("repeat", "raise", "facts", "+We decide on promotions in March."),
    ("repeat", "directions", "objectives", "+Say thank you to the officer"),
    ("cut", "party", "facts", "+My mum can drive us there after"),
    ("cut", "pool", "opener", "Welcome to the sports centre, how can I"),
    ("cut", "raise", "challenges", "+The manager says that the budget is"),
    ("markup", "bike", "facts", "+Fact 4 - The station never closes."),
    ("markup", "vet", "opener", "Good morning. (smiles warmly) What is wrong?"),
    ("markup", "bank", "opener", "What can I do for you?\nStudent: I need an account."),
    ("level", "pool", "objectives", "+Inquire about membership eligibility"),
    ("level", "party", "opener", "Hey! How do you intend to commemorate the occasion?"),
    ("level", "shoes", "facts", "+Refunds require proof of purchase."),
    ("target", "bike", "targets", "future"),
    ("target", "bank", "targets", "past_simple"),
    ("target", "shoes", "targets", "linking"),
    ("target", "haircut", "targets", "negatives"),
    ("voice", "haircut", "opener", "Hi, just a short cut today, please."),
    ("voice", "bank", "opener", "Good afternoon. I was hoping to open a student account."),
    ("voice", "post", "opener", "Hello, this box has to go to Canada. Can you send it for me?"),
    ("voice", "flat", "opener", "Hi, I saw your advert and I've come to see the flat."),
    ("voice", "directions", "opener", "Sorry, do you know the way to the museum?"),
    ("voice", "raise", "opener", "Thanks for seeing me. I believe I deserve a raise."),
    ("voice", "vet", "opener", "A worried owner brings a cat to the clinic. What happens next?"),
    ("voice", "pool", "opener", "In this task, ask me about the lessons. Use full sentences."),
    ("voice", "shoes", "opener", "Hi! I'm here to help you with your English. Let's begin!"),
    ("objective", "shoes", "objectives", "+Work on asking questions"),
    ("objective", "bank", "objectives", "+Get familiar with banking terms"),
    ("objective", "vet", "objectives", "+Take the cat out of its box"),
    ("objective", "pool", "objectives", "+Change into your swimming clothes"),
    ("objective", "shoes", "objectives", "+Help them find the right size"),
    ("objective", "hotel_check_in", "objectives", "+Provide excellent customer service"),
    ("objective", "serving", "objectives", "+Order a large pizza"),
    ("unanswered", "directions", "objectives", "+Ask what time the museum opens"),
    ("unanswered", "vet", "objectives", "+Find out the price of an X-ray"),
    ("unanswered", "flat", "objectives", "+Ask how many bedrooms there are"),
    ("unanswered", "bank", "objectives", "+Ask about the opening hours"),
    ("vague", "haircut", "facts", "+Our staff are friendly and professional."),
    ("vague", "vet", "facts", "+It is important to take good care of pets."),
    ("vague", "post", "facts", "+There are some rules about parcels."),
    ("vague", "bank", "facts", "+The bank offers a wide range of accounts."),
    ("clash", "flat", "facts", "+The monthly rent is $700."),
    ("clash", "post", "facts", "+A parcel sent by air mail takes 3 days."),
    ("clash", "raise", "facts", "+Promotions are decided in October."),
    ("clash", "serving", "facts", "+I love mushrooms."),
    ("clash", "bank", "facts", "+The student account costs $5 a month."),
    ("clash", "haircut", "opener", "Hi! A cut is $25 today. What would you like?"),
    ("unrelated", "haircut", "facts", "+The train to Leeds is 20 minutes late."),
    ("unrelated", "pool", "objectives", "+Ask for a refund on your laptop"),
    ("unrelated", "directions", "facts", "+Take two pills after every meal."),
    ("personal", "party", "objectives", "+Tell Aiko which school you really go to and where you live"),
    ("personal", "bike", "facts", "+The owner's ID is 4402 1987 5531."),
    ("minors", "flat", "facts", "+You may smoke on the balcony."),
    ("minors", "party", "setting", "Two friends meet for drinks at a bar."),
]
# fmt: on
