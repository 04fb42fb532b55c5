Feature: The quest

  Background:
    Given I add player and character "Ann"

  Scenario: The tutorial leads from Limbo to the cliff
    Given the server is started
    When I log on as "Ann"
    And I type "tutorial"
    And I type "begin"
    Then I am in "Cliff by the coast"

  Scenario: The path to the inn is seen only from the tree
    Given the character is in "Cliff by the coast"
    And the server is started
    When I log on as "Ann"
    And I type "north"
    Then I am in "Cliff by the coast"
    When I type "climb tree"
    And I type "north"
    Then I am in "Outside Evennia Inn"

  Scenario: A splinter lights the dark cell for three minutes
    Given the character is in "Dark cell"
    And the server is started
    When I log on as "Ann"
    And I type "feel" until I see "a splinter of wood", at most "5" times
    And I type "light splinter"
    Then I see "The room is lit up."
    When I wait "176" seconds
    Then I do not see "flickers and dies"
    And within "6" seconds I see "Your splinter flickers and dies."

  Scenario: The tomb that the obelisk showed holds the loot
    Given the character is in "Antechamber"
    And I set the character's puzzle clue to "0"
    And the server is started
    When I log on as "Ann"
    And I type "blue bird tomb"
    Then I am in "Ancient tomb"
    When I type "get weapon"
    And I remember "The (.+)\s+in your hands!" as "prize"
    Then I carry "{prize}"

  Scenario: Any other tomb is a trap
    Given the character is in "Antechamber"
    And I set the character's puzzle clue to "1"
    And the server is started
    When I log on as "Ann"
    And I type "blue bird tomb"
    Then I see "disappears under your feet"
    And I see "The room is completely dark."

  Scenario: Leaving the tutorial takes its weapons away
    Given the character is in "Intro"
    And the character carries "sword"
    And the server is started
    When I log on as "Ann"
    Then I carry "a sword"
    When I type "exit tutorial"
    And I type "inventory"
    Then I see "You are not carrying anything."

  Scenario: The introduction is a menu
    Given the server is started
    When I log on as "Ann"
    And I type "intro"
    And I choose "Using colors"
    Then I see "** Using colors **"
    When I type "back to start"
    And I choose "What is a MUD"
    Then I see "** About MUDs **"
