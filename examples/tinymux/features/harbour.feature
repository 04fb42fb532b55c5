Feature: The harbour

  Background:
    Given I use the "harbour" database
    And I add player and character "Ann"

  Scenario: The lighthouse is locked
    Given the server is started
    When I log on as "Ann"
    And I type "up"
    Then I see "The lighthouse door is locked."

  Scenario: The brass key opens the lighthouse
    Given the character carries "brass key"
    And the server is started
    When I log on as "Ann"
    And I type "up"
    Then I see "Lighthouse"
    And I do not see "locked"

  Scenario: The bell echoes after ten seconds
    Given the server is started
    When I log on as "Ann"
    And I type "ring bell"
    And I wait "9" seconds
    Then I do not see "The echo comes back"
    And within "2" seconds I see "The echo comes back"

  Scenario: Speech stays in its room
    Given I add player and character "Bob"
    And I add player and character "Cat"
    And the character is in "Tavern"
    And the server is started
    When "Bob" logs on
    And "Cat" logs on
    And I log on as "Ann"
    And I type "say Ahoy"
    Then "Bob" sees "Ahoy"
    And "Cat" does not see "Ahoy"

  Scenario: Digging finds water in the end
    Given the character carries "spade"
    And the server is started
    When I log on as "Ann"
    And I type "dig" until I see "You strike water!"
    Then I do not see "Huh?"

  Scenario: A newcomer starts on the quay
    Given the server is started
    When I create the account "Dan" with the character "Dan"
    And I type "look"
    Then I see "Gulls circle over the wet planks."
    And I have "150" pennies
