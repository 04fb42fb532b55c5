Feature: The healer
  Each step of a menu is a row in the database, and steps talk to each other only by marking rows.
  However a menu ends, no mark may be left. Ann has 100 gold.
  Brom has Fever (30 gold), Rash (10), Palsy (80) and Plague (500). Cora has a Cough (5), and Dunn is well.

  Background:
    Given I use the "minimal" database
    And I use the "healer" database
    And I add player and character "Ann"

  Scenario: Two illnesses are cured and paid for
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    And I choose these rows:
      | label |
      | Fever |
      | Rash  |
    Then I see "That will be 40 gold."
    When I type "y"
    Then I see "The cure is done."
    And the character's saved gold is "60"
    And the "Illness" table has these rows:
      | patient | name   | mark |
      | Brom    | Palsy  | 0    |
      | Brom    | Plague | 0    |
      | Cora    | Cough  | 0    |
    And the query "SELECT name FROM Companion WHERE mark <> 0" returns no rows

  Scenario: Saving the character does not give the gold back
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Cora"
    And I choose "Cough"
    And I type "y"
    And I log off
    Then the character's saved gold is "95"

  Scenario: Only the sick are offered, and only their own illnesses
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    Then I see "Brom"
    And I do not see "Dunn"
    When I choose "Cora"
    Then I see "Cough"
    And I do not see "Fever"

  Scenario: An illness is greyed if it costs more than all the gold
    Given I set the character's gold to "30"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    Then I see that "Fever" is not greyed
    And I see that "Palsy" is greyed
    And I see that "Plague" is greyed

  Scenario: A greyed illness cannot be picked by its number
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    And I type "1 4"
    Then I see "You cannot pick Plague."
    And the query "SELECT name FROM Illness WHERE mark <> 0" returns no rows

  Scenario: Illnesses that are too dear together are refused
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    And I choose these rows:
      | label |
      | Fever |
      | Palsy |
    Then I see "You cannot afford all of those."
    And the character's saved gold is "100"
    And the query "SELECT COUNT(*) FROM Illness WHERE mark = 0" returns "5"

  Scenario: Declining the price changes nothing, and clears the marks
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    And I choose "Fever"
    And I see "That will be 30 gold."
    Then the query "SELECT name FROM Illness WHERE mark <> 0" returns "Fever"
    When I type "n"
    Then I see "Cancelled."
    And the character's saved gold is "100"
    And the query "SELECT COUNT(*) FROM Illness WHERE mark = 0" returns "5"
    And the query "SELECT name FROM Companion WHERE mark <> 0" returns no rows

  Scenario: A cancelled choice is not on the next bill
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    And I choose "Fever"
    And I type "cancel"
    And I type "cure"
    And I choose "Cora"
    And I choose "Cough"
    Then I see "That will be 5 gold."

  Scenario: A dropped connection leaves no marks
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "cure"
    And I choose "Brom"
    And I see "Which illnesses?"
    And I drop the connection
    Then the query "SELECT name FROM Companion WHERE mark <> 0" returns no rows

  Scenario: The healer sees one customer at a time
    Given I add player and character "Bob"
    And the server is started
    When I log on as "Ann"
    And I enter the game
    And "Bob" logs on
    And "Bob" enters the game
    And I type "cure"
    And I see "Who is sick?"
    And "Bob" types "cure"
    Then "Bob" sees "The healer is busy with somebody else."

  Scenario: A companion is recruited
    Clever has exactly two attributes of 13, which is just enough.

    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "recruit"
    And I type "Edda"
    And I choose "Elf"
    And I choose "Clever"
    And I choose "Wizard"
    Then I see "Edda joins you."
    And the query "SELECT * FROM Companion WHERE name = 'Edda'" returns these rows:
      | race | class  | strength | dexterity | intelligence | wisdom | mark |
      | Elf  | Wizard | 8        | 11        | 13           | 13     | 0    |
    And the query "SELECT name FROM RecruitChoice WHERE mark <> 0" returns no rows

  Scenario: One high attribute is not enough for a recruit
    Gifted has an 18 and three 12s, so the menu goes back. The second answer is the one that counts.

    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "recruit"
    And I type "Finn"
    And I choose "Dwarf"
    And I choose "Gifted"
    Then I see "At least two attributes must be 13 or more."
    When I choose "Brawny"
    And I choose "Fighter"
    Then I see "Finn joins you."
    And the query "SELECT strength FROM Companion WHERE name = 'Finn'" returns "16"

  Scenario: A cancelled recruit does not join
    Given the server is started
    When I log on as "Ann"
    And I enter the game
    And I type "recruit"
    And I type "Finn"
    And I choose "Dwarf"
    And I type "cancel"
    Then I see "Cancelled."
    And the query "SELECT name FROM Companion WHERE name = 'Finn'" returns no rows
    And the query "SELECT name FROM RecruitChoice WHERE mark <> 0" returns no rows
