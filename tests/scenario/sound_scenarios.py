"""Model-written scenarios with only the required fields, as a teacher might type them."""

# ruff: noqa: E501

from tutor_core.scenario.schema import Scenario


def scene(
    key, level, title, setting, learner, partner, opener, facts, objectives, challenge, vocabulary, targets
):
    name, role = partner.split(", ", 1)
    return Scenario(
        id=key,
        title=title,
        level=level,
        setting=setting,
        learner_role=learner,
        cast=[{"name": name, "role": role, "facts": facts.split(" | ")}],
        opener=opener,
        objectives=objectives.split(" | "),
        challenges=[challenge],
        vocabulary=vocabulary.split(", "),
        targets=targets.split(),
    )


# fmt: off
SOUND = {scenario.id: scenario for scenario in (
    scene("shoes", "A1", "New shoes", "A shoe shop in town.", "A customer who needs shoes for school",
          "Lena, A shop assistant", "Hello! Can I help you?",
          "The black shoes cost $30. | We have sizes 35 to 44. | The shop closes at 6.",
          "Say what you want | Say your size | Ask how much the shoes cost",
          "The black shoes are too small", "size, try on", "questions"),
    scene("vet", "A2", "My cat is ill", "A vet's clinic on a Saturday morning.", "A pet owner whose cat stopped eating",
          "Dr Rao, A kind vet", "Good morning. Who do we have here, and what is wrong?",
          "The medicine costs $12. | The cat must take one pill twice a day. | We are closed on Sundays.",
          "Say what your cat usually eats | Say when the problem started | Ask how often to give the medicine",
          "The cat will not take pills", "pill, medicine, vet", "past_simple agreement"),
    scene("flat", "B1", "Viewing a flat", "A small flat near the university.", "A student looking for somewhere to live",
          "Mrs Doyle, The landlady", "Come in! I'm Mrs Doyle. So, what kind of place are you after?",
          "The rent is $550 a month. | The deposit is $800. | Pets are not allowed. | The flat is free from 1 September.",
          "Describe the kind of flat that you need | Find out the rent | Ask when you can move in | Negotiate a lower deposit",
          "Someone else wants the flat too", "deposit, bills, landlady", "questions relative_clauses"),
    scene("directions", "A1", "Where is the museum?", "A street in a big city.", "A tourist with no map",
          "Ben, A police officer", "Hello. Are you lost?",
          "The museum is next to the park. | It is a 10 minute walk. | Bus 4 stops at the museum.",
          "Greet the officer | Ask the way to the museum | Ask how long it takes | Thank the officer",
          "One road is closed", "turn left, straight on", "prepositions"),
    scene("haircut", "A2", "At the hairdresser's", "A busy hair salon.", "A customer who wants a new look",
          "Gino, A chatty hairdresser", "Hi, take a seat. What are we doing with your hair today?",
          "A cut costs $18. | Washing is free. | Colouring takes two hours.",
          "Describe the haircut you want | Ask about the price | Talk about your plans for the weekend | Pay and say goodbye",
          "The card machine is broken", "fringe, trim, salon", "future"),
    scene("bank", "B2", "Opening an account", "A bank branch in the first week of term.", "An international student",
          "Mr Osei, A bank adviser", "Good afternoon. I understand you'd like to open an account. What will you use it for?",
          "The student account has no monthly fee. | Sending money abroad costs $9. | Cards arrive within five working days.",
          "Explain why you need an account | Compare the two accounts | Ask what happens if you lose your card",
          "One document is missing", "overdraft, transfer", "comparatives conditionals"),
    scene("party", "A2", "A birthday party", "Two friends meet in the school playground.", "A student who is planning a party",
          "Aiko, A classmate", "Hey! I hear it's your birthday soon. Are you doing anything?",
          "I have a piano lesson on Saturday at 2. | I can bring a chocolate cake. | I don't eat meat.",
          "Invite Aiko to your party | Say where the party is | Tell her what you are going to do | Agree on a time",
          "Aiko must be home early", "invite, present", "future prepositions"),
    scene("serving", "B1", "Serving a guest", "A pizza restaurant on a Friday night.", "A waiter in the first week of the job",
          "Mr Hill, A hungry customer", "Excuse me, I'd like to order now. What do you recommend?",
          "I don't like mushrooms. | I have to leave by 8:30. | I have a voucher for $5 off.",
          "Recommend a pizza | Take the customer's order | Apologise for the wait | Offer a dessert",
          "The kitchen has run out of olives", "topping, bill", "modals"),
    scene("raise", "C1", "Asking for a raise", "An annual review at a software company.",
          "A developer who has taken on more responsibility", "Ms Varga, A cautious team manager",
          "Thanks for making the time. How would you say this year has gone?",
          "Raises are capped at 4% this year. | Promotions are decided in March. | The training budget is $2,000 per person.",
          "Summarise what you have achieved | Make a case for a higher salary | Respond to an objection | Propose a compromise",
          "The company had a poor quarter", "benchmark, remit", "present_perfect"),
    scene("bike", "B1", "A stolen bike", "The front desk of a police station.", "A cyclist whose bike has disappeared",
          "Officer Kim, A police officer", "Good evening. What would you like to report?",
          "A report takes 15 minutes. | There is a camera outside the library. | We find about one bike in five.",
          "Report what was stolen | Describe your bike | Say where you left it | Ask what you should do next",
          "The camera was switched off", "lock, theft, frame", "passive past_simple"),
    scene("post", "A2", "Sending a parcel", "A post office.", "A customer with a present for a friend in Canada",
          "Joy, A post office clerk", "Next, please! Where is this going?",
          "Air mail costs $22. | Air mail takes 6 days. | Sea mail costs $9. | Sea mail takes 5 weeks.",
          "Say what is in the box | Ask how long it takes | Ask about the cost | Choose the best way to send it",
          "The box is too heavy", "parcel, stamp, weigh", "comparatives"),
    scene("pool", "A2", "Swimming lessons", "The front desk of a sports centre.", "A teenager who wants to learn to swim",
          "Carl, A receptionist", "Welcome to Riverside Sports Centre. What can I do for you?",
          "Lessons are on Tuesdays at 5. | A lesson costs $8. | The pool closes at 9. | The changing rooms are upstairs.",
          "Say what you want to do | Ask when the lessons are | Ask about the price | Book a lesson",
          "This week's class is full", "towel, beginner", "verb_patterns"),
)}

SHORTEST = scene(
    "missing_bag", "A2", "My bag is missing", "The lost property desk at a station.",
    "A passenger who left a bag on the train", "Noor, A patient clerk", "Hello. Have you lost something?",
    "Collecting an item costs $5.", "Say what happened | Describe the bag | Ask about the fee",
    "Two similar bags were handed in", "platform, strap, hand in", "past_simple",
)
# fmt: on
